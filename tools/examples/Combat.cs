// onhit from C#, in the shape of a Unity behaviour. The scripts are served from memory, as a game's assets would be.
//
//     onhit new my-game
//     mcs -unsafe Combat.cs Onhit.cs
//     mono Combat.exe my-game
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Onhit;
using static Onhit.Native;

// The library keeps the callbacks, so static fields keep their delegates from the collector. Under IL2CPP, also mark
// each method with [AOT.MonoPInvokeCallback]. None may throw.
static class Host
{
    public static readonly Dictionary<string, byte[]> Assets = new Dictionary<string, byte[]>();

    static readonly WriteLog write = Write;
    static readonly SizeFile size = Size;
    static readonly ReadFile read = Read;
    static readonly ListFolder list = List;

    public static Callback Log => new Callback { function = Marshal.GetFunctionPointerForDelegate(write) };

    public static Files Files => new Files
    {
        size = Marshal.GetFunctionPointerForDelegate(size),
        read = Marshal.GetFunctionPointerForDelegate(read),
        list = Marshal.GetFunctionPointerForDelegate(list),
    };

    static void Write(IntPtr user, ref Diagnostic diagnostic) => Console.WriteLine(Text(diagnostic.text));

    static long Size(IntPtr user, IntPtr path) => Assets.ContainsKey(Text(path)) ? Assets[Text(path)].Length : -1;

    static bool Read(IntPtr user, IntPtr path, IntPtr buffer, UIntPtr bytes)
    {
        Marshal.Copy(Assets[Text(path)], 0, buffer, (int)bytes);
        return true;
    }

    static void List(IntPtr user, IntPtr folder, IntPtr listing)
    {
        string prefix = Text(folder) + "/";
        foreach (string path in Assets.Keys.Where(key => key.StartsWith(prefix, StringComparison.Ordinal)))
            oh_listing_add(listing, path.Substring(prefix.Length));
    }
}

class Combat
{
    IntPtr world;
    Id hero, goblin, primary;
    bool over;

    void Must(Status status)
    {
        if (status != Status.Ok)
            throw new InvalidOperationException($"{status}: {Text(oh_world_last_error(world))}");
    }

    Id Spawn(IntPtr rules, string kind, double x)
    {
        SpawnDef def = oh_default_spawn_def();
        def.at.x = x;
        Id unit;
        Must(oh_unit_spawn(world, oh_find_unit_kind(rules, kind), ref def, out unit));
        return unit;
    }

    bool Start()
    {
        RulesDef source = oh_default_rules_def();
        source.folder = Marshal.StringToCoTaskMemUTF8("");
        source.files = Host.Files;
        source.log = Host.Log;
        IntPtr rules;
        Status loaded = oh_rules_load(ref source, out rules, IntPtr.Zero);
        Marshal.FreeCoTaskMem(source.folder);
        if (loaded != Status.Ok)
            return false;

        WorldDef def = oh_default_world_def();
        def.events = 1u << (int)EventType.Hit | 1u << (int)EventType.Death;
        def.log = Host.Log;
        world = oh_world_create(rules, ref def);
        hero = Spawn(rules, "Hero", 0);
        goblin = Spawn(rules, "Goblin", 1.5);
        primary = oh_find_skill(rules, "Primary");
        oh_rules_release(rules); // The world holds its own share.
        Must(oh_unit_control(world, hero, true));
        return true;
    }

    void OnFire()
    {
        var cast = new CastDef { target = goblin };
        Status status = oh_unit_activate(world, hero, primary, ref cast);
        if (status == Status.Refused)
            Console.WriteLine($"Not yet: {Text(oh_reason_name(oh_world_last_reason(world)))}");
        else
            Must(status);
    }

    unsafe void FixedUpdate()
    {
        Must(oh_world_advance(world, Second / 50));
        Events events = oh_world_events(world);
        for (Event* e = events.items; e < events.items + events.count; e++)
        {
            if (e->type == EventType.Hit)
                Console.WriteLine($"{Text(e->sourceKind)} hits {Text(e->unitKind)} for {e->dealt:0.#}");
            else if (e->type == EventType.Death)
                Console.WriteLine($"{Text(e->unitKind)} dies");
            over |= e->type == EventType.Death;
        }
    }

    void OnDestroy() => oh_world_destroy(world);

    // What Unity would do: import the assets, and call the behaviour. The player presses fire twice a second.
    static int Main(string[] arguments)
    {
        if (arguments.Length != 1)
        {
            Console.Error.WriteLine("Usage: mono Combat.exe PROJECT");
            return 2;
        }
        string folder = Path.GetFullPath(arguments[0]).TrimEnd('/', '\\');
        foreach (string path in Directory.GetFiles(folder, "*", SearchOption.AllDirectories))
            Host.Assets[path.Substring(folder.Length + 1).Replace('\\', '/')] = File.ReadAllBytes(path);

        var combat = new Combat();
        if (!combat.Start())
            return 1;
        for (int frame = 0; !combat.over && frame < 60 * 50; frame++)
        {
            if (frame % 25 == 0)
                combat.OnFire();
            combat.FixedUpdate();
        }
        combat.OnDestroy();
        return 0;
    }
}
