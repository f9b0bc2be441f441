#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Samehit
{
    /// <summary>
    /// A product of two lengths, a mass, a force or a joint's value, with 32 fraction bits. Its operators saturate,
    /// and round toward zero.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Wide : IEquatable<Wide>, IComparable<Wide>
    {
        /// <summary>The value times 2^32: what to store or send.</summary>
        public readonly long Bits;

        private Wide(long bits) => Bits = bits;

        /// <summary>The value with these bits.</summary>
        public static Wide FromBits(long bits) => new(bits);

        /// <summary>A whole number.</summary>
        public static implicit operator Wide(int value) => new((long)value << 32);

        /// <summary>The same value.</summary>
        public static implicit operator Wide(Real value) => new((long)value.Bits << 16);

        /// <summary>The value with 16 fraction bits.</summary>
        public static explicit operator Real(Wide value) => Real.Saturate(value.Bits / (1 << 16));

        /// <summary>One whole number over another.</summary>
        public static Wide Ratio(int numerator, int denominator) =>
            new(Native.samehit_wide_ratio(numerator, denominator));

        /// <summary>The nearest value, ties to even. One that is not finite or does not fit is an exception.</summary>
        public static unsafe Wide FromDouble(double value)
        {
            Wide result;
            Native.samehit_wide_from_double(value, &result).Check();
            return result;
        }

        /// <summary>The nearest <c>double</c>, for display.</summary>
        public double ToDouble() => Native.samehit_wide_to_double(Bits);

        /// <summary>As a decimal.</summary>
        public override string ToString() => FormattableString.Invariant($"{ToDouble()}");

        /// <summary>The sum.</summary>
        public static Wide operator +(Wide a, Wide b) =>
            Saturate(a.Bits, unchecked(a.Bits + b.Bits), (a.Bits ^ b.Bits) >= 0);

        /// <summary>The difference.</summary>
        public static Wide operator -(Wide a, Wide b) =>
            Saturate(a.Bits, unchecked(a.Bits - b.Bits), (a.Bits ^ b.Bits) < 0);

        /// <summary>The negation.</summary>
        public static Wide operator -(Wide a) => default(Wide) - a;

        /// <summary>The product.</summary>
        public static Wide operator *(Wide a, Wide b) => new(Native.samehit_wide_mul(a.Bits, b.Bits));

        /// <summary>The quotient.</summary>
        public static Wide operator /(Wide a, Wide b) => new(Native.samehit_wide_div(a.Bits, b.Bits));

        // A value that moves away from zero has wrapped if its sign has changed.
        private static Wide Saturate(long before, long after, bool isOutward) =>
            new(isOutward && (before ^ after) < 0 ? (before < 0 ? long.MinValue : long.MaxValue) : after);

        /// <summary>Compares two values.</summary>
        public static bool operator <(Wide a, Wide b) => a.Bits < b.Bits;

        /// <summary>Compares two values.</summary>
        public static bool operator <=(Wide a, Wide b) => a.Bits <= b.Bits;

        /// <summary>Compares two values.</summary>
        public static bool operator >(Wide a, Wide b) => a.Bits > b.Bits;

        /// <summary>Compares two values.</summary>
        public static bool operator >=(Wide a, Wide b) => a.Bits >= b.Bits;

        /// <summary>Compares two values.</summary>
        public int CompareTo(Wide other) => Bits.CompareTo(other.Bits);

        /// <summary>Whether the bits are the same.</summary>
        public static bool operator ==(Wide a, Wide b) => a.Bits == b.Bits;

        /// <summary>Whether the bits differ.</summary>
        public static bool operator !=(Wide a, Wide b) => !(a == b);

        /// <summary>Whether the bits are the same.</summary>
        public bool Equals(Wide other) => this == other;

        /// <summary>Whether the bits are the same.</summary>
        public override bool Equals(object? obj) => obj is Wide other && this == other;

        /// <summary>A hash of the bits, the same in every run.</summary>
        public override int GetHashCode() => Bits.GetHashCode();
    }
}
