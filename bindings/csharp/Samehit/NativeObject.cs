#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Samehit
{
    // Memory that does not move. It is freed once nothing refers to it, or sooner by its one owner.
    internal sealed unsafe class Block : IDisposable
    {
        private readonly long _size;

        internal Block(nuint size)
        {
            long bytes = Math.Max(1, checked((long)size));
            Start = (byte*)Marshal.AllocHGlobal(new IntPtr(bytes));
            GC.AddMemoryPressure(_size = bytes);
        }

        ~Block() => Free();

        internal byte* Start { get; private set; }

        internal static Block CopyOf(ReadOnlySpan<byte> bytes)
        {
            var block = new Block((nuint)bytes.Length);
            bytes.CopyTo(new Span<byte>(block.Start, bytes.Length));
            return block;
        }

        public void Dispose()
        {
            Free();
            GC.SuppressFinalize(this);
        }

        private void Free()
        {
            if (Start != null)
            {
                Marshal.FreeHGlobal((IntPtr)Start);
                GC.RemoveMemoryPressure(_size);
                Start = null;
            }
        }
    }

    /// <summary>
    /// An object in native memory. Any number of threads may read it while none changes or disposes of it.
    /// </summary>
    public abstract unsafe class NativeObject : IDisposable
    {
        private Block? _memory;

        private protected NativeObject() { }

        // The library's handle is the start of the memory that it was given.
        internal void* Handle => _memory != null ? _memory.Start : throw new ObjectDisposedException(GetType().Name);

        /// <summary>Frees its memory now. Any later use is an exception.</summary>
        public void Dispose()
        {
            _memory?.Dispose();
            _memory = null;
            GC.SuppressFinalize(this);
        }

        private protected void* Allocate(nuint size) => (_memory = new Block(size)).Start;

        private protected Block? GiveUpMemory()
        {
            Block? memory = _memory;
            _memory = null;
            return memory;
        }

        private protected void Done(Result result, object? first = null, object? second = null)
        {
            GC.KeepAlive(this);
            result.Check(first, second);
        }
    }
}
