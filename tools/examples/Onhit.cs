// The part of onhit.h that Combat.cs uses. Every struct is blittable, and has the members of its C namesake in order.
using System;
using System.Runtime.InteropServices;

namespace Onhit
{
    public enum Status { Ok, Refused, BadArgument, StaleHandle, Failed, OutOfMemory, Busy, Stopped }

    public enum EventType { Error = 0, Hit = 3, Death = 7 }

    public struct Id { public ulong id; } // A unit, a kind of unit, a skill and so on.

    public struct Vec3 { public double x, y, z; }

    public struct Callback { public IntPtr function, user; } // oh_logger and oh_allocator.

    public struct Files { public IntPtr user, size, read, list; }

    public struct Diagnostic
    {
        public int severity, line;
        public IntPtr file, code, message, text;
    }

    public struct RulesDef
    {
        public IntPtr folder, sources;
        public uint sourceCount;
        public IntPtr scenarioFile, previous;
        public Files files;
        public Callback log;
        public IntPtr ceiling;
        public Callback allocator;
    }

    public struct Space
    {
        public IntPtr user, overlap, trace, ground, hasRoom;
        public int movesUnits, detectsContacts;
    }

    public struct WorldDef
    {
        public ulong seed;
        public uint events;
        public int explain;
        public Space space;
        public Callback log;
        public IntPtr ceiling;
        public Callback allocator;
    }

    public struct SpawnDef
    {
        public Vec3 at, facing;
        public IntPtr team;
        public double level;
        public IntPtr attributes, items, tags;
        public uint attributeCount, itemCount, tagCount;
    }

    public struct CastDef
    {
        public Id target;
        public IntPtr at, state;
        public uint stateCount;
    }

    public struct Event
    {
        public long time;
        public EventType type;
        public int cause;
        public Id unit, source;
        public IntPtr unitKind, sourceKind;
        public Id instance;
        public IntPtr name, key, file;
        public int line, reason;
        public uint flags, stacks;
        public double amount, dealt, left;
        public long duration;
        public Vec3 at;
        public IntPtr tags, fields, terms;
        public uint tagCount, fieldCount, termCount;
        public IntPtr diagnostic;
    }

    public unsafe struct Events
    {
        public Event* items;
        public uint count, dropped;
    }

    public delegate void WriteLog(IntPtr user, ref Diagnostic diagnostic);
    public delegate long SizeFile(IntPtr user, IntPtr path);
    public delegate bool ReadFile(IntPtr user, IntPtr path, IntPtr buffer, UIntPtr size);
    public delegate void ListFolder(IntPtr user, IntPtr folder, IntPtr listing);

    public static class Native
    {
        public const long Second = 705600000;
        const string Library = "onhit";
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

        // Text comes back as IntPtr, since the marshaller would free a returned string, which is the library's.
        public static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

        [DllImport(Library)] public static extern IntPtr oh_reason_name(int reason);
        [DllImport(Library)] public static extern void oh_listing_add(IntPtr listing, [MarshalAs(Utf8)] string name);
        [DllImport(Library)] public static extern RulesDef oh_default_rules_def();
        [DllImport(Library)] public static extern Status oh_rules_load(ref RulesDef def, out IntPtr rules, IntPtr report);
        [DllImport(Library)] public static extern void oh_rules_release(IntPtr rules);
        [DllImport(Library)] public static extern Id oh_find_unit_kind(IntPtr rules, [MarshalAs(Utf8)] string name);
        [DllImport(Library)] public static extern Id oh_find_skill(IntPtr rules, [MarshalAs(Utf8)] string name);
        [DllImport(Library)] public static extern WorldDef oh_default_world_def();
        [DllImport(Library)] public static extern IntPtr oh_world_create(IntPtr rules, ref WorldDef def);
        [DllImport(Library)] public static extern void oh_world_destroy(IntPtr world);
        [DllImport(Library)] public static extern IntPtr oh_world_last_error(IntPtr world);
        [DllImport(Library)] public static extern int oh_world_last_reason(IntPtr world);
        [DllImport(Library)] public static extern Status oh_world_advance(IntPtr world, long step);
        [DllImport(Library)] public static extern Events oh_world_events(IntPtr world);
        [DllImport(Library)] public static extern SpawnDef oh_default_spawn_def();
        [DllImport(Library)] public static extern Status oh_unit_spawn(IntPtr world, Id kind, ref SpawnDef def, out Id unit);
        [DllImport(Library)] public static extern Status oh_unit_control(IntPtr world, Id unit, bool controlled);
        [DllImport(Library)] public static extern Status oh_unit_activate(IntPtr world, Id unit, Id skill, ref CastDef def);
    }
}
