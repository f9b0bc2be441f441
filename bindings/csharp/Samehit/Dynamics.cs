#nullable enable
using System;

namespace Samehit
{
    public partial struct RigidBody
    {
        /// <summary>A dynamic body of so many kilograms.</summary>
        public static RigidBody OfMass(Wide mass) => Of(BodyKind.Dynamic, mass, 0);

        /// <summary>A dynamic body of so many kilograms a cubic metre.</summary>
        public static RigidBody OfDensity(Wide density) => Of(BodyKind.Dynamic, 0, density);

        /// <summary>A body that keeps the velocity it is given, whatever is in its way.</summary>
        public static RigidBody Kinematic => Of(BodyKind.Kinematic, 0, 0);

        private static RigidBody Of(BodyKind kind, Wide mass, Wide density)
        {
            RigidBody body = Native.samehit_rigid_body_default();
            (body.Kind, body.Mass, body.Density) = (kind, mass, density);
            return body;
        }
    }

    /// <summary>
    /// The bodies and joints that move some colliders of a scene, in metres, kilograms and seconds. It and the scene
    /// are the whole state.
    /// </summary>
    public sealed unsafe partial class Dynamics : NativeObject
    {
        /// <summary>One with no bodies.</summary>
        public Dynamics(Capacities capacities)
        {
            nuint size;
            void* handle;
            Native.samehit_dynamics_size(&capacities, &size).Check();
            Done(Native.samehit_dynamics_init(Allocate(size), size, &capacities, &handle));
        }

        /// <summary>Gravity and the length of a tick. If they change, every body wakes.</summary>
        public Settings Settings
        {
            get
            {
                Settings settings;
                Done(Native.samehit_dynamics_settings(Handle, &settings));
                return settings;
            }
            set => Done(Native.samehit_dynamics_set_settings(Handle, &value));
        }

        /// <summary>How the body with this id moves.</summary>
        public BodyState this[uint id]
        {
            get
            {
                BodyState state;
                Done(Native.samehit_body_get(Handle, id, &state));
                return state;
            }
        }

        /// <summary>The ids of all bodies, ascending.</summary>
        public Found<uint> GetIds(Span<uint> results)
        {
            NativeFound result;
            fixed (uint* first = results)
            {
                Done(Native.samehit_body_ids(Handle, first, (nuint)results.Length, &result));
            }
            return new(results, result);
        }

        /// <summary>
        /// Moves the bodies, and their colliders with them, by one tick. Of the materials for the ground, the first
        /// that fits a contact counts.
        /// </summary>
        public StepReport Step(
            Scene scene, Span<BodyEvent> events = default, ReadOnlySpan<GroundMaterial> materials = default)
        {
            StepReport report;
            fixed (BodyEvent* firstEvent = events)
            fixed (GroundMaterial* first = materials.View())
            {
                Result result = Native.samehit_dynamics_step_with(
                    Handle, scene.Handle, first, (nuint)materials.Length, firstEvent, (nuint)events.Length, &report);
                Done(result, scene);
            }
            return report;
        }

        /// <summary>Gives a collider a body, whose mass and inertia come from the shape that it has now.</summary>
        public void Insert(Scene scene, uint id, RigidBody body) =>
            Done(Native.samehit_body_insert(Handle, scene.Handle, id, &body), scene);

        /// <summary>
        /// Gives a collider another body, and keeps its joints. Call it too after changing its shape.
        /// </summary>
        public void Replace(Scene scene, uint id, RigidBody body) =>
            Done(Native.samehit_body_replace(Handle, scene.Handle, id, &body), scene);

        /// <summary>Takes a body and its joints out. Its collider stays, as ground.</summary>
        public void Remove(uint id) => Done(Native.samehit_body_remove(Handle, id));

        /// <summary>Wakes a body.</summary>
        public void Wake(uint id) => Done(Native.samehit_body_wake(Handle, id));

        /// <summary>Sets the velocity of a body's centre of mass.</summary>
        public void SetVelocity(uint id, Vec3 velocity) => Done(Native.samehit_body_set_velocity(Handle, id, velocity));

        /// <summary>Sets its spin, in radians a second about the world's axes.</summary>
        public void SetAngularVelocity(uint id, Vec3 spin) =>
            Done(Native.samehit_body_set_angular_velocity(Handle, id, spin));

        /// <summary>Sets the velocity and spin that take it to a pose in one step.</summary>
        public void MoveTo(Scene scene, uint id, Pose pose) =>
            Done(Native.samehit_body_move_to(Handle, scene.Handle, id, pose), scene);

        /// <summary>Changes its momentum at once, at a point of the world or else at its centre of mass.</summary>
        public void ApplyImpulse(Scene scene, uint id, WideVec3 impulse, Vec3? point = null)
        {
            Vec3 at = point.GetValueOrDefault();
            Result code = Native.samehit_body_apply_impulse(
                Handle, scene.Handle, id, impulse, point.HasValue ? &at : null);
            Done(code, scene);
        }

        /// <summary>Adds a force for the next step, at a point of the world or else at its centre of mass.</summary>
        public void ApplyForce(Scene scene, uint id, WideVec3 force, Vec3? point = null)
        {
            Vec3 at = point.GetValueOrDefault();
            Done(Native.samehit_body_apply_force(Handle, scene.Handle, id, force, point.HasValue ? &at : null), scene);
        }

        /// <summary>Changes its angular momentum at once.</summary>
        public void ApplyAngularImpulse(Scene scene, uint id, WideVec3 impulse) =>
            Done(Native.samehit_body_apply_angular_impulse(Handle, scene.Handle, id, impulse), scene);

        /// <summary>Adds a torque for the next step.</summary>
        public void ApplyTorque(Scene scene, uint id, WideVec3 torque) =>
            Done(Native.samehit_body_apply_torque(Handle, scene.Handle, id, torque), scene);

        /// <summary>Adds a joint. Joints have ids of their own.</summary>
        public void InsertJoint(Scene scene, uint id, Joint joint) =>
            Done(Native.samehit_joint_insert(Handle, scene.Handle, id, &joint), scene);

        /// <summary>Takes a joint out.</summary>
        public void RemoveJoint(uint id) => Done(Native.samehit_joint_remove(Handle, id));

        /// <summary>Sets a joint's motor. A strength of zero turns it off.</summary>
        public void SetMotor(uint id, Real speed, Wide strength) =>
            Done(Native.samehit_joint_set_motor(Handle, id, speed.Bits, strength.Bits));

        /// <summary>A hinge's angle in radians, a slider's travel, or else the distance between the anchors.</summary>
        public Real JointPosition(Scene scene, uint id)
        {
            Real result;
            Done(Native.samehit_joint_position(Handle, scene.Handle, id, &result), scene);
            return result;
        }

        /// <summary>Subtracts a point from every position, of the scene and of its bodies.</summary>
        public void ShiftOrigin(Scene scene, Vec3 origin) =>
            Done(Native.samehit_dynamics_shift_origin(Handle, scene.Handle, origin), scene);
    }
}
