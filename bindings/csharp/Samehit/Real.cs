#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Samehit
{
    /// <summary>
    /// A position or a length, with 16 fraction bits. Its operators saturate, division by zero too, and round toward
    /// zero.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Real : IEquatable<Real>, IComparable<Real>
    {
        /// <summary>The value times 2^16: what to store or send.</summary>
        public readonly int Bits;

        private Real(int bits) => Bits = bits;

        /// <summary>The value with these bits.</summary>
        public static Real FromBits(int bits) => new(bits);

        /// <summary>Zero.</summary>
        public static Real Zero => default;

        /// <summary>One.</summary>
        public static Real One => new(1 << 16);

        /// <summary>The least value.</summary>
        public static Real MinValue => new(int.MinValue);

        /// <summary>The greatest value.</summary>
        public static Real MaxValue => new(int.MaxValue);

        /// <summary>A whole number.</summary>
        public static implicit operator Real(int value) => Saturate((long)value << 16);

        /// <summary>The whole part, toward zero.</summary>
        public static explicit operator int(Real value) => value.Bits / (1 << 16);

        /// <summary>One whole number over another.</summary>
        public static Real Ratio(int numerator, int denominator) => Quotient((long)numerator << 16, denominator);

        /// <summary>The value nearest a decimal such as -12.5, whatever the culture.</summary>
        public static unsafe Real Parse(string text)
        {
            Real result;
            fixed (byte* bytes = Native.Terminated(text))
            {
                Native.samehit_real_parse(bytes, &result).Check();
            }
            return result;
        }

        /// <summary>The nearest value, ties to even. One that is not finite or does not fit is an exception.</summary>
        public static unsafe Real FromDouble(double value)
        {
            Real result;
            Native.samehit_real_from_double(value, &result).Check();
            return result;
        }

        /// <summary>The nearest <c>double</c>, for display.</summary>
        public double ToDouble() => Native.samehit_real_to_double(Bits);

        /// <summary>The nearest <c>float</c>, for rendering.</summary>
        public float ToSingle() => (float)ToDouble();

        /// <summary>The shortest decimal that reads back to the same bits.</summary>
        public override unsafe string ToString()
        {
            byte* text = stackalloc byte[16];
            return Native.Text(text, Native.samehit_real_format(Bits, text, 16));
        }

        /// <summary>The sum.</summary>
        public static Real operator +(Real a, Real b) => Saturate((long)a.Bits + b.Bits);

        /// <summary>The difference.</summary>
        public static Real operator -(Real a, Real b) => Saturate((long)a.Bits - b.Bits);

        /// <summary>The negation.</summary>
        public static Real operator -(Real a) => Saturate(-(long)a.Bits);

        /// <summary>The product.</summary>
        public static Real operator *(Real a, Real b) => Saturate((long)a.Bits * b.Bits / (1 << 16));

        /// <summary>The product.</summary>
        public static Real operator *(Real a, int b) => Saturate((long)a.Bits * b);

        /// <summary>The product.</summary>
        public static Real operator *(int a, Real b) => b * a;

        /// <summary>A fraction of the value.</summary>
        public static Real operator *(Real a, Unit b) => Saturate((long)a.Bits * b.Bits / (1 << 30));

        /// <summary>The quotient.</summary>
        public static Real operator /(Real a, Real b) => Quotient((long)a.Bits << 16, b.Bits);

        /// <summary>The quotient.</summary>
        public static Real operator /(Real a, int b) => Quotient(a.Bits, b);

        /// <summary>The remainder, with the sign of the dividend. By zero it is zero.</summary>
        public static Real operator %(Real a, Real b) => b.Bits == 0 ? Zero : new((int)((long)a.Bits % b.Bits));

        /// <summary>The magnitude.</summary>
        public static Real Abs(Real value) => value.Bits < 0 ? -value : value;

        /// <summary>The greatest whole number that is not above the value.</summary>
        public static Real Floor(Real value) => new(value.Bits & ~0xFFFF);

        /// <summary>The lesser.</summary>
        public static Real Min(Real a, Real b) => a < b ? a : b;

        /// <summary>The greater.</summary>
        public static Real Max(Real a, Real b) => a < b ? b : a;

        /// <summary>The square root, rounded down. Zero for a negative value.</summary>
        public static Real Sqrt(Real value) => new(Native.samehit_real_sqrt(value.Bits));

        internal static Real Saturate(long bits) => new((int)Math.Max(int.MinValue, Math.Min(int.MaxValue, bits)));

        private static Real Quotient(long numerator, long denominator) =>
            Saturate(denominator == 0 ? Math.Sign(numerator) * long.MaxValue : numerator / denominator);

        /// <summary>Compares two values.</summary>
        public static bool operator <(Real a, Real b) => a.Bits < b.Bits;

        /// <summary>Compares two values.</summary>
        public static bool operator <=(Real a, Real b) => a.Bits <= b.Bits;

        /// <summary>Compares two values.</summary>
        public static bool operator >(Real a, Real b) => a.Bits > b.Bits;

        /// <summary>Compares two values.</summary>
        public static bool operator >=(Real a, Real b) => a.Bits >= b.Bits;

        /// <summary>Compares two values.</summary>
        public int CompareTo(Real other) => Bits.CompareTo(other.Bits);

        /// <summary>Whether the bits are the same.</summary>
        public static bool operator ==(Real a, Real b) => a.Bits == b.Bits;

        /// <summary>Whether the bits differ.</summary>
        public static bool operator !=(Real a, Real b) => !(a == b);

        /// <summary>Whether the bits are the same.</summary>
        public bool Equals(Real other) => this == other;

        /// <summary>Whether the bits are the same.</summary>
        public override bool Equals(object? obj) => obj is Real other && this == other;

        /// <summary>A hash of the bits, the same in every run.</summary>
        public override int GetHashCode() => Bits.GetHashCode();
    }
}
