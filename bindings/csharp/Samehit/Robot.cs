#nullable enable
using System;
using System.Collections.Generic;

namespace Samehit
{
    /// <summary>
    /// A tree of links with their joints and shapes. A state of it is one value for each joint, in radians or units.
    /// </summary>
    public sealed unsafe class Robot
    {
        private readonly Block _memory;

        /// <summary>Checks and copies what the command cooked of a URDF.</summary>
        public Robot(ReadOnlySpan<byte> bytes)
        {
            _memory = Block.CopyOf(bytes);
            NativeRobot robot;
            NativeRobotInfo info;
            Native.samehit_robot_from_bytes(_memory.Start, (nuint)bytes.Length, &robot).Check();
            Native.samehit_robot_info(&robot, &info).Check();
            var links = new string[info.LinkCount];
            for (uint index = 0; index < links.Length; index++)
            {
                NativeLinkInfo link;
                Native.samehit_robot_link(&robot, index, &link).Check();
                links[index] = Native.Text(link.Name, link.NameLength);
            }
            var joints = new (string, Wide, Wide)[info.JointCount];
            for (uint index = 0; index < joints.Length; index++)
            {
                NativeJointInfo joint;
                Native.samehit_robot_joint(&robot, index, &joint).Check();
                joints[index] = (Native.Text(joint.Name, joint.NameLength), joint.Lower, joint.Upper);
            }
            (Value, Links, Joints) = (robot, links, joints);
        }

        /// <summary>The names of the links, parents first.</summary>
        public IReadOnlyList<string> Links { get; }

        /// <summary>The joints that take a value, in the order of a state.</summary>
        public IReadOnlyList<(string Name, Wide Lower, Wide Upper)> Joints { get; }

        internal NativeRobot Value { get; }
    }

    /// <summary>The rules of a robot's check.</summary>
    public sealed class CheckerRules
    {
        /// <summary>What the robot stands among. It may change between checks.</summary>
        public Scene? Scene { get; set; }

        /// <summary>Where the root link is.</summary>
        public Pose Base { get; set; }

        /// <summary>A gap this small counts as a collision.</summary>
        public Real Margin { get; set; }

        /// <summary>Only colliders on one of these layers count.</summary>
        public uint Mask { get; set; } = uint.MaxValue;

        /// <summary>A motion may start too close, so long as no such pair closes.</summary>
        public bool IsLeaving { get; set; }

        /// <summary>Nothing, or a thickness to add to each link.</summary>
        public List<Real> Padding { get; } = new();

        /// <summary>Objects that move with a link, each placed in that link's frame.</summary>
        public List<(uint Link, Placed Placed)> Attachments { get; } = new();

        /// <summary>Pairs that may touch, such as fingers and what they hold.</summary>
        public List<PartPair> Allowed { get; } = new();
    }
}
