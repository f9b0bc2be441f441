#nullable enable

namespace Samehit
{
    /// <summary>A shape at a pose, with what decides what it meets.</summary>
    public struct Collider
    {
        /// <summary>The name that you give it.</summary>
        public uint Id;

        /// <summary>Its geometry. The whole of it must lie in the world.</summary>
        public Shape Shape;

        /// <summary>Where it is.</summary>
        public Pose Pose;

        /// <summary>A query or another collider sees it if their mask has one of these bits.</summary>
        public uint Layers;

        /// <summary>The layers that it pairs with. Each of the two must accept the other.</summary>
        public uint Mask;

        /// <summary>Members of one group ignore each other. Zero is no group.</summary>
        public uint Group;

        /// <summary>Two static colliders never pair. It can still be moved.</summary>
        public bool IsStatic;

        /// <summary>It reports overlap, and makes no contact points.</summary>
        public bool IsSensor;

        /// <summary>No query sees it otherwise.</summary>
        public bool IsEnabled;

        /// <summary>An enabled collider on every layer and in no group.</summary>
        public Collider(uint id, Shape shape, Pose pose = default) : this()
        {
            (Id, Shape, Pose) = (id, shape, pose);
            (Layers, Mask, IsEnabled) = (uint.MaxValue, uint.MaxValue, true);
        }

        internal Collider(in NativeCollider native, Block? memory)
        {
            (Id, Shape, Pose) = (native.Id, new Shape(native.Shape, memory), native.Pose);
            (Layers, Mask, Group) = (native.Layers, native.Mask, native.Group);
            (IsStatic, IsSensor, IsEnabled) = (native.IsStatic, native.IsSensor, native.IsEnabled);
        }

        internal readonly NativeCollider ToNative()
        {
            NativeCollider native = Native.samehit_collider_default();
            native.Id = Id;
            native.Shape = Shape.Value;
            native.Pose = Pose;
            native.Layers = Layers;
            native.Mask = Mask;
            native.Group = Group;
            native.IsStatic = IsStatic;
            native.IsSensor = IsSensor;
            native.IsEnabled = IsEnabled;
            return native;
        }
    }
}
