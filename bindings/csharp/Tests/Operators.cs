#nullable enable
using System;
using System.Collections.Generic;
using static Samehit.Tests.Checks;

namespace Samehit.Tests
{
    // The twin of bindings/scenario/src/bin/operators.rs, which has the library work the same million inputs.
    internal sealed class Operators
    {
        private static readonly int[] Edges =
        {
            0, 1, -1, 2, 3, 32768, -32768, 65536, -65536, int.MaxValue, int.MinValue, int.MinValue + 1,
        };

        private readonly List<(string Name, Digest Digest)> _digests = new();
        private ulong _state = 1;
        private int _next;

        internal static void Run(string[] wanted)
        {
            var operators = new Operators();
            for (int round = 0; round < 1000000; round++)
            {
                operators.Round();
            }
            Check(operators._digests.Count == wanted.Length);
            for (int index = 0; index < wanted.Length; index++)
            {
                (string name, Digest digest) = operators._digests[index];
                if (digest.Line(name) != wanted[index])
                {
                    throw new InvalidOperationException($"The operator {name} differs from the library's.");
                }
            }
            Conversions();
        }

        private static void Conversions()
        {
            Check(Real.Parse("-12.5").ToString() == "-12.5" && V(1, 0.1, -2).ToString() == "[1, 0.1, -2]");
            Check(Real.Ratio(-1, 3).Bits == -21845 && Real.Sqrt(R(2.25)).ToSingle() == 1.5f && 3 * R(0.5) == R(1.5));
            Check(Real.Min(1, 2) == 1 && Real.Max(1, 2) == 2 && Wide.Ratio(3, 2) * 4 / 3 == 2);
            Check(Throws<SamehitException>(() => R(double.NaN)).Code == Result.Range);
            Angle quarter = Angle.FromDegrees(90);
            Check(quarter == Angle.Atan2(1, 0) && quarter.Sin == Unit.One && quarter.Cos.Bits == 0);
            Check(Near((Angle.FromRadians(1) - quarter).Degrees, -32.704));
            Check(Near((quarter + quarter).Radians, -3.1416));

            Vec3 vector = V(3, 4, 0);
            Check(vector.Length == 5 && Near(vector.Normalize() * 10, 6, 8, 0));
            Check(Near(vector.ClampLength(1), 0.6, 0.8, 0));
            Check(vector.Reject(Dir.UnitY) == V(3, 0, 0) && vector.Reflect(Dir.UnitY) == V(3, -4, 0));
            Check(Vec3.Lerp(Vec3.Zero, vector, Unit.FromDouble(0.25)) == V(0.75, 1, 0));
            Rotation left = Rotation.FromAxisAngle(Dir.UnitY, quarter);
            Check(left * -Dir.UnitZ == -Dir.UnitX && Rotation.Between(-Dir.UnitZ, -Dir.UnitX) == left);
            Check(Near(Rotation.LookAt(-Dir.UnitX, Dir.UnitY) * vector, 0, 4, -3));
            Check(Near(Rotation.FromDoubles(0, 3, 0, 3).Inverse * vector, 0, 4, 3));
            Check(Near(Rotation.Slerp(default, left, Unit.FromDouble(0.5)) * vector, 2.121, 4, -2.121));
            var pose = new Pose(V(5, 0, 0), left);
            Check((pose * vector).Position == V(5, 4, -3) && pose.Inverse.TransformPoint(V(5, 4, -3)) == vector);
        }

        private void Round()
        {
            (Vec3 u, Vec3 v, int n) = (NextVector(), NextVector(), NextInt());
            (Real a, Real b, Unit t) = (u.X, v.X, Unit.FromBits(n));
            (Rotation p, Rotation q) = (NextRotation(), NextRotation());
            (Wide w, Wide z) = ((Wide)a * b, (Wide)u.Y * v.Y);
            _next = 0;
            Next("a+b").Add((a + b).Bits);
            Next("a-b").Add((a - b).Bits);
            Next("a*b").Add((a * b).Bits);
            Next("a/b").Add((a / b).Bits);
            Next("a%b").Add((a % b).Bits);
            Next("-a").Add((-a).Bits);
            Next("a*n").Add((a * n).Bits);
            Next("a/n").Add((a / n).Bits);
            Next("a*t").Add((a * t).Bits);
            Next("real(n)").Add(((Real)n).Bits);
            Next("abs").Add(Real.Abs(a).Bits);
            Next("floor").Add(Real.Floor(a).Bits);
            Next("real(w)").Add(((Real)w).Bits);
            Next("real(t)").Add(((Real)t).Bits);
            Digest compare = Next("compare");
            compare.Add(a < b ? 1 : 0, a <= b ? 1 : 0, a == b ? 1 : 0);
            compare.Add(a != b ? 1 : 0, a >= b ? 1 : 0, a > b ? 1 : 0);
            Next("int(a)").Add((int)a);
            Note("wide(a)", a);
            Note("w+z", w + z);
            Note("w-z", w - z);
            Note("-w", -w);
            Note("dot", Vec3.Dot(u, v));
            Next("u+v").Add(u + v);
            Next("u-v").Add(u - v);
            Next("-u").Add(-u);
            Next("u*b").Add(u * b);
            Next("u/b").Add(u / b);
            Next("u*n").Add(u * n);
            Next("u/n").Add(u / n);
            Next("u*t").Add(u * t);
            Next("cross").Add(Vec3.Cross(u, v));
            Next("p*u").Add(p * u);
            (Digest product, Rotation turned) = (Next("p*q"), p * q);
            product.Add(turned.X.Bits, turned.Y.Bits, turned.Z.Bits);
            product.Add(turned.W.Bits);
        }

        private Digest Next(string name)
        {
            if (_next == _digests.Count)
            {
                _digests.Add((name, new Digest()));
            }
            return _digests[_next++].Digest;
        }

        private void Note(string name, Wide value)
        {
            Digest digest = Next(name);
            digest.Add((int)value.Bits);
            digest.Add((int)(value.Bits >> 32));
        }

        private int NextInt()
        {
            _state = unchecked((_state * 6364136223846793005) + 1442695040888963407);
            (int bits, int choice) = ((int)(_state >> 32), (int)(_state >> 20) & 0xFFF);
            return choice % 4 == 0 ? Edges[choice / 4 % Edges.Length] : bits >> (choice / 4 % 32);
        }

        private Real NextReal() => Real.FromBits(NextInt());

        private Unit NextUnit() => Unit.FromBits(NextInt());

        private Vec3 NextVector() => new(NextReal(), NextReal(), NextReal());

        private Rotation NextRotation() => new() { X = NextUnit(), Y = NextUnit(), Z = NextUnit(), W = NextUnit() };
    }
}
