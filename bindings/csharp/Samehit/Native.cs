#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Samehit
{
    /// <summary>A call that the library refused. It has changed nothing.</summary>
    public sealed class SamehitException : Exception
    {
        internal SamehitException(Result code, string message) : base(message) => Code = code;

        /// <summary>What kind of error it is.</summary>
        public Result Code { get; }
    }

    /// <summary>The native library.</summary>
    public static class Library
    {
        /// <summary>Names the answers that it gives. Peers with the same number can play together.</summary>
        public static uint ResultsVersion => Native.samehit_results_version();
    }

    internal static unsafe partial class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "samehit_c";
#endif

        internal static void Check(this Result result)
        {
            if (result != Result.Ok)
            {
                throw Refusal(result);
            }
        }

        // Also keeps the collector from freeing what the call was reading.
        internal static void Check(this Result result, object? first, object? second = null)
        {
            GC.KeepAlive(first);
            GC.KeepAlive(second);
            result.Check();
        }

        // The library reads so many items of a list whose length it is not told.
        internal static void RequireLength(int length, long wanted, string name)
        {
            if (length != wanted)
            {
                throw new ArgumentException($"It has {length} items, and needs {wanted}.", name);
            }
        }

        // For pinning and indexing. Mono's class library declares those members of ReadOnlySpan in a way that
        // today's compiler refuses.
        internal static Span<T> View<T>(this ReadOnlySpan<T> span) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(span), span.Length);

        internal static string Text(byte* start, nuint length) => Encoding.UTF8.GetString(start, (int)length);

        internal static byte[] Terminated(string text) =>
            text.Contains('\0')
                ? throw new ArgumentException("It holds a zero.", nameof(text))
                : Encoding.UTF8.GetBytes(text + '\0');

        private static SamehitException Refusal(Result result)
        {
            nuint length = samehit_message(result, null, 0);
            fixed (byte* text = new byte[length + 1])
            {
                return new(result, Text(text, samehit_message(result, text, length + 1)));
            }
        }
    }
}
