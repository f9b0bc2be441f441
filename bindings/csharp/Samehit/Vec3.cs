#nullable enable
using System;

namespace Samehit
{
    public unsafe partial struct Vec3 : IEquatable<Vec3>
    {
        /// <summary>The vector with these components.</summary>
        public Vec3(Real x, Real y, Real z) => (X, Y, Z) = (x, y, z);

        /// <summary>The origin.</summary>
        public static Vec3 Zero => default;

        /// <summary>The nearest vector, for authoring.</summary>
        public static Vec3 FromDoubles(double x, double y, double z) =>
            new(Real.FromDouble(x), Real.FromDouble(y), Real.FromDouble(z));

        /// <summary>The length, rounded down.</summary>
        public readonly Real Length => Real.FromBits(Native.samehit_vec3_length(this));

        /// <summary>The sum.</summary>
        public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        /// <summary>The difference.</summary>
        public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        /// <summary>The negation.</summary>
        public static Vec3 operator -(Vec3 a) => new(-a.X, -a.Y, -a.Z);

        /// <summary>Each component times a factor.</summary>
        public static Vec3 operator *(Vec3 a, Real b) => new(a.X * b, a.Y * b, a.Z * b);

        /// <summary>Each component times a factor.</summary>
        public static Vec3 operator *(Vec3 a, int b) => new(a.X * b, a.Y * b, a.Z * b);

        /// <summary>Each component times a factor.</summary>
        public static Vec3 operator *(Vec3 a, Unit b) => new(a.X * b, a.Y * b, a.Z * b);

        /// <summary>Each component over a divisor.</summary>
        public static Vec3 operator /(Vec3 a, Real b) => new(a.X / b, a.Y / b, a.Z / b);

        /// <summary>Each component over a divisor.</summary>
        public static Vec3 operator /(Vec3 a, int b) => new(a.X / b, a.Y / b, a.Z / b);

        /// <summary>The dot product, exactly.</summary>
        public static Wide Dot(Vec3 a, Vec3 b) => Wide.FromBits(Native.samehit_vec3_dot(a, b));

        /// <summary>The cross product.</summary>
        public static Vec3 Cross(Vec3 a, Vec3 b) => Native.samehit_vec3_cross(a, b);

        /// <summary>The point a fraction of the way from one to the other.</summary>
        public static Vec3 Lerp(Vec3 a, Vec3 b, Unit fraction) => Native.samehit_vec3_lerp(a, b, fraction.Bits);

        /// <summary>The vector, or a shorter one in its direction if it is longer than the limit.</summary>
        public readonly Vec3 ClampLength(Real limit) => Native.samehit_vec3_clamp_length(this, limit.Bits);

        /// <summary>The direction of a vector that is not zero.</summary>
        public readonly Dir Normalize()
        {
            Dir result;
            Native.samehit_vec3_normalize(this, &result).Check();
            return result;
        }

        /// <summary>What is left to slide along a wall.</summary>
        public readonly Vec3 Reject(Dir normal)
        {
            Vec3 result;
            Native.samehit_vec3_reject(this, normal, &result).Check();
            return result;
        }

        /// <summary>The vector after a bounce off a wall.</summary>
        public readonly Vec3 Reflect(Dir normal)
        {
            Vec3 result;
            Native.samehit_vec3_reflect(this, normal, &result).Check();
            return result;
        }

        /// <summary>Whether the bits are the same.</summary>
        public static bool operator ==(Vec3 a, Vec3 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;

        /// <summary>Whether the bits differ.</summary>
        public static bool operator !=(Vec3 a, Vec3 b) => !(a == b);

        /// <summary>Whether the bits are the same.</summary>
        public readonly bool Equals(Vec3 other) => this == other;

        /// <summary>Whether the bits are the same.</summary>
        public readonly override bool Equals(object? obj) => obj is Vec3 other && this == other;

        /// <summary>A hash of the bits, the same in every run.</summary>
        public readonly override int GetHashCode() => unchecked(((X.Bits * 31) + Y.Bits) * 31 + Z.Bits);

        /// <summary>The components, in brackets.</summary>
        public readonly override string ToString() => $"[{X}, {Y}, {Z}]";
    }

    public unsafe partial struct Dir : IEquatable<Dir>
    {
        /// <summary>Along +X.</summary>
        public static Dir UnitX => new() { X = Unit.One };

        /// <summary>Along +Y.</summary>
        public static Dir UnitY => new() { Y = Unit.One };

        /// <summary>Along +Z.</summary>
        public static Dir UnitZ => new() { Z = Unit.One };

        /// <summary>The opposite direction.</summary>
        public static Dir operator -(Dir a) =>
            new() { X = Unit.FromBits(-a.X.Bits), Y = Unit.FromBits(-a.Y.Bits), Z = Unit.FromBits(-a.Z.Bits) };

        /// <summary>The vector of this length along the direction.</summary>
        public static Vec3 operator *(Dir direction, Real length)
        {
            Vec3 result;
            Native.samehit_dir_mul(direction, length.Bits, &result).Check();
            return result;
        }

        /// <summary>Whether the bits are the same.</summary>
        public static bool operator ==(Dir a, Dir b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;

        /// <summary>Whether the bits differ.</summary>
        public static bool operator !=(Dir a, Dir b) => !(a == b);

        /// <summary>Whether the bits are the same.</summary>
        public readonly bool Equals(Dir other) => this == other;

        /// <summary>Whether the bits are the same.</summary>
        public readonly override bool Equals(object? obj) => obj is Dir other && this == other;

        /// <summary>A hash of the bits, the same in every run.</summary>
        public readonly override int GetHashCode() => unchecked(((X.Bits * 31) + Y.Bits) * 31 + Z.Bits);

        /// <summary>The components, in brackets.</summary>
        public readonly override string ToString() => $"[{X}, {Y}, {Z}]";
    }

    public partial struct WideVec3
    {
        /// <summary>The vector with these components.</summary>
        public WideVec3(Wide x, Wide y, Wide z) => (X, Y, Z) = (x, y, z);

        /// <summary>The same vector.</summary>
        public static implicit operator WideVec3(Vec3 vector) => new(vector.X, vector.Y, vector.Z);
    }
}
