#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Samehit
{
    /// <summary>A fraction of a full turn. It wraps.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Angle : IEquatable<Angle>
    {
        /// <summary>The value times 2^32: what to store or send.</summary>
        public readonly uint Bits;

        private Angle(uint bits) => Bits = bits;

        /// <summary>The value with these bits.</summary>
        public static Angle FromBits(uint bits) => new(bits);

        /// <summary>So many degrees.</summary>
        public static Angle FromDegrees(Real degrees) => new(Native.samehit_angle_from_degrees(degrees.Bits));

        /// <summary>So many radians.</summary>
        public static Angle FromRadians(Real radians) => new(Native.samehit_angle_from_radians(radians.Bits));

        /// <summary>The angle from +X to a point.</summary>
        public static Angle Atan2(Real y, Real x) => new(Native.samehit_angle_atan2(y.Bits, x.Bits));

        /// <summary>In degrees, from -180 to 180.</summary>
        public Real Degrees => Real.FromBits(Native.samehit_angle_to_degrees(Bits));

        /// <summary>In radians, from minus pi to pi.</summary>
        public Real Radians => Real.FromBits(Native.samehit_angle_to_radians(Bits));

        /// <summary>The sine.</summary>
        public Unit Sin => Unit.FromBits(Native.samehit_angle_sin(Bits));

        /// <summary>The cosine.</summary>
        public Unit Cos => Unit.FromBits(Native.samehit_angle_cos(Bits));

        /// <summary>The sum.</summary>
        public static Angle operator +(Angle a, Angle b) => new(unchecked(a.Bits + b.Bits));

        /// <summary>The difference.</summary>
        public static Angle operator -(Angle a, Angle b) => new(unchecked(a.Bits - b.Bits));

        /// <summary>Whether the bits are the same.</summary>
        public static bool operator ==(Angle a, Angle b) => a.Bits == b.Bits;

        /// <summary>Whether the bits differ.</summary>
        public static bool operator !=(Angle a, Angle b) => !(a == b);

        /// <summary>Whether the bits are the same.</summary>
        public bool Equals(Angle other) => this == other;

        /// <summary>Whether the bits are the same.</summary>
        public override bool Equals(object? obj) => obj is Angle other && this == other;

        /// <summary>A hash of the bits, the same in every run.</summary>
        public override int GetHashCode() => Bits.GetHashCode();
    }

    /// <summary>A number of full turns, for a spin.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Turns : IEquatable<Turns>
    {
        /// <summary>The value times 2^32: what to store or send.</summary>
        public readonly long Bits;

        private Turns(long bits) => Bits = bits;

        /// <summary>The value with these bits.</summary>
        public static Turns FromBits(long bits) => new(bits);

        /// <summary>So many degrees, which may be more than a turn.</summary>
        public static Turns FromDegrees(Real degrees) => new(Native.samehit_turns_from_degrees(degrees.Bits));

        /// <summary>Whether the bits are the same.</summary>
        public static bool operator ==(Turns a, Turns b) => a.Bits == b.Bits;

        /// <summary>Whether the bits differ.</summary>
        public static bool operator !=(Turns a, Turns b) => !(a == b);

        /// <summary>Whether the bits are the same.</summary>
        public bool Equals(Turns other) => this == other;

        /// <summary>Whether the bits are the same.</summary>
        public override bool Equals(object? obj) => obj is Turns other && this == other;

        /// <summary>A hash of the bits, the same in every run.</summary>
        public override int GetHashCode() => Bits.GetHashCode();
    }
}
