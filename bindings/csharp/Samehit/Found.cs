#nullable enable
using System;

namespace Samehit
{
    /// <summary>
    /// The results that a query left at the start of your span. It may have written to all of the span.
    /// </summary>
    public readonly ref struct Found<T>
    {
        internal Found(Span<T> buffer, NativeFound found)
        {
            Items = buffer.Slice(0, (int)found.Count);
            Overflowed = found.Overflowed;
        }

        /// <summary>The results, in the query's order.</summary>
        public Span<T> Items { get; }

        /// <summary>There were more than the span holds.</summary>
        public bool Overflowed { get; }

        /// <summary>How many results there are.</summary>
        public int Count => Items.Length;

        /// <summary>One result.</summary>
        public ref T this[int index] => ref Items[index];

        /// <summary>Goes through the results.</summary>
        public Span<T>.Enumerator GetEnumerator() => Items.GetEnumerator();
    }

    public partial struct Manifold
    {
        /// <summary>One of its points.</summary>
        public readonly Contact this[int index] => (uint)index >= PointCount
            ? throw new ArgumentOutOfRangeException(nameof(index))
            : index switch { 0 => Points0, 1 => Points1, 2 => Points2, _ => Points3 };
    }
}
