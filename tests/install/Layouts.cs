// Prints C assertions that each struct of the C# example is laid out as its namesake in onhit.h.
using System;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

static class Layouts
{
    static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

    static void Main()
    {
        Console.WriteLine("#include <onhit.h>\n#include <stddef.h>\ntypedef oh_unit oh_id;\ntypedef oh_logger oh_callback;");
        foreach (Type type in typeof(Onhit.Native).Assembly.GetTypes().Where(t => t.Namespace == "Onhit"))
        {
            if (!type.IsValueType || type.IsEnum)
                continue;
            string name = "oh_" + Snake(type.Name);
            Console.WriteLine($"_Static_assert(sizeof({name}) == {Marshal.SizeOf(type)}, \"{name}\");");
            foreach (var field in type.GetFields().Where(f => type != typeof(Onhit.Callback)))
                Console.WriteLine($"_Static_assert(offsetof({name}, {Snake(field.Name)}) == " +
                                  $"{Marshal.OffsetOf(type, field.Name)}, \"{name}.{field.Name}\");");
        }
    }
}
