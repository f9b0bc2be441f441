#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Samehit
{
    /// <summary>A fraction or a component of a direction, from -2 to just under 2.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Unit : IEquatable<Unit>, IComparable<Unit>
    {
        /// <summary>The value times 2^30: what to store or send.</summary>
        public readonly int Bits;

        private Unit(int bits) => Bits = bits;

        /// <summary>The value with these bits.</summary>
        public static Unit FromBits(int bits) => new(bits);

        /// <summary>The whole.</summary>
        public static Unit One => new(1 << 30);

        /// <summary>The nearest value, ties to even. One that is not finite or does not fit is an exception.</summary>
        public static unsafe Unit FromDouble(double value)
        {
            Unit result;
            Native.samehit_unit_from_double(value, &result).Check();
            return result;
        }

        /// <summary>The nearest <c>double</c>, for display.</summary>
        public double ToDouble() => Native.samehit_unit_to_double(Bits);

        /// <summary>As a decimal.</summary>
        public override string ToString() => FormattableString.Invariant($"{ToDouble()}");

        /// <summary>The value with 16 fraction bits, toward zero.</summary>
        public static explicit operator Real(Unit value) => Real.FromBits(value.Bits / (1 << 14));

        /// <summary>Compares two values.</summary>
        public static bool operator <(Unit a, Unit b) => a.Bits < b.Bits;

        /// <summary>Compares two values.</summary>
        public static bool operator <=(Unit a, Unit b) => a.Bits <= b.Bits;

        /// <summary>Compares two values.</summary>
        public static bool operator >(Unit a, Unit b) => a.Bits > b.Bits;

        /// <summary>Compares two values.</summary>
        public static bool operator >=(Unit a, Unit b) => a.Bits >= b.Bits;

        /// <summary>Compares two values.</summary>
        public int CompareTo(Unit other) => Bits.CompareTo(other.Bits);

        /// <summary>Whether the bits are the same.</summary>
        public static bool operator ==(Unit a, Unit b) => a.Bits == b.Bits;

        /// <summary>Whether the bits differ.</summary>
        public static bool operator !=(Unit a, Unit b) => !(a == b);

        /// <summary>Whether the bits are the same.</summary>
        public bool Equals(Unit other) => this == other;

        /// <summary>Whether the bits are the same.</summary>
        public override bool Equals(object? obj) => obj is Unit other && this == other;

        /// <summary>A hash of the bits, the same in every run.</summary>
        public override int GetHashCode() => Bits.GetHashCode();
    }
}
