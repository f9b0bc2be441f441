#nullable enable
using System;
using System.IO;

namespace Samehit.Tests
{
    // A plain program, so that the same sources run on .NET and on Mono with no package.
    internal static class Checks
    {
        // Its argument is the folder of the cooked scenario. It prints the scenario's digests alone.
        private static void Main(string[] arguments)
        {
            var robot = new Robot(File.ReadAllBytes(Path.Combine(arguments[0], "arm.samehit")));
            Operators.Run(File.ReadAllLines(Path.Combine(arguments[0], "operators.txt")));
            Shapes.Run();
            Frame.Run(robot);
            Safety.Run(robot);
            using var scenario = new Scenario(File.ReadAllBytes(Path.Combine(arguments[0], "level.samehit")));
            scenario.Play(robot);
        }

        internal static void Check(bool holds, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0)
        {
            if (!holds)
            {
                throw new InvalidOperationException($"The check on line {line} does not hold.");
            }
        }

        internal static TException Throws<TException>(Action action) where TException : Exception
        {
            try
            {
                action();
            }
            catch (TException exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"No {typeof(TException).Name} was thrown.");
        }

        internal static Real R(double value) => Real.FromDouble(value);

        internal static Vec3 V(double x, double y, double z) => Vec3.FromDoubles(x, y, z);

        internal static bool Near(Real value, double wanted) => Math.Abs(value.ToDouble() - wanted) < 1.0 / 64;

        internal static bool Near(Vec3 point, double x, double y, double z) =>
            Near(point.X, x) && Near(point.Y, y) && Near(point.Z, z);
    }

    internal sealed class Digest
    {
        private ulong _value = 0xcbf29ce484222325;

        internal void Add(ulong word) => _value = unchecked((_value ^ word) * 0x100000001b3);

        internal void Add(int word) => Add(unchecked((ulong)word));

        internal void Add(Vec3 vector) => Add(vector.X.Bits, vector.Y.Bits, vector.Z.Bits);

        internal void Add(int x, int y, int z)
        {
            Add(x);
            Add(y);
            Add(z);
        }

        internal string Line(string name) => $"{name} {_value:x16}";
    }
}
