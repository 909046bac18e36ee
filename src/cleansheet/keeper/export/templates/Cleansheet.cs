// cleansheet: a goalkeeper for your game. Written by `cleansheet export`, for the library beside it.
//
//     var asset = new KeeperAsset(bytes, leftHanded: false);      // keeper.bin, once
//     var keeper = new LiveKeeper(asset, level: Level.Pro, seed: 1);
//     // Each frame, after your physics has moved the ball:
//     KeeperFrame frame = keeper.Step(dt, ball, velocity);        // if frame.Touched, copy its ball back
//
// Space:   metres and seconds, with Y up. It is right-handed as glTF is, or with `leftHanded` has X negated.
// Memory:  it is all managed, so there is nothing to dispose. A step allocates none.
// Threads: keepers may share an asset on any threads, as long as two do not use one keeper at once.
// Errors:  what he refuses throws a KeeperException, and has changed nothing.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
#if UNITY_5_3_OR_NEWER
using EngineVector = UnityEngine.Vector3;
using EngineRotation = UnityEngine.Quaternion;
#elif GODOT
using EngineVector = Godot.Vector3;
using EngineRotation = Godot.Quaternion;
#endif

namespace Cleansheet
{
    // @cs_names
    /// <summary>Any other number from 0 to 1.5 is a level too.</summary>
    public static class Level
    {
        // @cs_levels
    }

    public sealed class KeeperException : Exception
    {
        public readonly Status Status;

        internal KeeperException(Status status, string message) : base(message) { Status = status; }
    }

    /// <summary>In Unity and Godot it converts to and from the engine's Vector3.</summary>
    public struct Vec3
    {
        public readonly double X, Y, Z;

        public Vec3(double x, double y, double z) { X = x; Y = y; Z = z; }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");

#if UNITY_5_3_OR_NEWER || GODOT
        public static implicit operator Vec3(EngineVector v) => new Vec3(v[0], v[1], v[2]);
        public static implicit operator EngineVector(Vec3 v) => new EngineVector((float)v.X, (float)v.Y, (float)v.Z);
#endif
    }

    /// <summary>In Unity and Godot it converts to the engine's Quaternion.</summary>
    public struct Quat
    {
        public readonly double X, Y, Z, W;

        public Quat(double x, double y, double z, double w) { X = x; Y = y; Z = z; W = w; }

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");

#if UNITY_5_3_OR_NEWER || GODOT
        public static implicit operator EngineRotation(Quat q) =>
            new EngineRotation((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
#endif
    }

    /// <summary>What is left null stays as his level has it.</summary>
    public struct KeeperSkill
    {
        /// <summary>Seconds from the kick until he can move toward the ball.</summary>
        public double? Reaction;
        /// <summary>Radians of noise in each sight of the ball.</summary>
        public double? Reading;
        /// <summary>The scatter of his hands in metres, for a ball at 20 m/s.</summary>
        public double? HandError;
        /// <summary>The speed of the fastest ball that he holds.</summary>
        public double? Handling;
        /// <summary>His quickness, as a share of a professional's.</summary>
        public double? Athleticism;
    }

    /// <summary>In metres. What is left null stays as it was exported.</summary>
    public struct GoalSize
    {
        public double? Width, Height, PenaltySpot, Area;
    }

    /// <summary>A ball that a player has is no shot, and a loose ball that is nearer to one is left.</summary>
    public struct OtherPlayer
    {
        public readonly Vec3 Position, Velocity;
        public readonly bool Opponent, HasBall;

        public OtherPlayer(Vec3 position, Vec3 velocity = default(Vec3), bool opponent = true, bool hasBall = false)
        {
            Position = position; Velocity = velocity; Opponent = opponent; HasBall = hasBall;
        }
    }

    /// <summary>Something that a game would play a sound for.</summary>
    public struct KeeperEvent
    {
        public EventKind Kind;
        /// <summary>For a touch, the part of him.</summary>
        public PartKind? Part;
        public double Time;
        /// <summary>Of the impact.</summary>
        public double Speed;
        /// <summary>The ball's centre.</summary>
        public Vec3 Position;
    }

    /// <summary>What a step gives. A keeper has one, and fills it again at each step: copy what you keep.</summary>
    public sealed class KeeperFrame
    {
        /// <summary>Seconds since he was made.</summary>
        public double Time { get; internal set; }
        /// <summary>The game's own, unless he has <see cref="Touched"/> it.</summary>
        public Vec3 Ball { get; internal set; }
        /// <summary>The game's own, unless he has <see cref="Touched"/> it.</summary>
        public Vec3 BallVelocity { get; internal set; }
        /// <summary>While he holds it, it turns with his hands.</summary>
        public Quat BallRotation { get; internal set; }
        /// <summary>Whether he has changed the ball's course in this step, or has it in his hands.</summary>
        public bool Touched { get; internal set; }
        public bool Held { get; internal set; }
        public ActivityKind Activity { get; internal set; }
        public List<KeeperEvent> Events { get; } = new List<KeeperEvent>(Layout.MostEvents);
        /// <summary>For each of the asset's bones, in its parent's frame. One with no parent is in the game's.</summary>
        public Vec3[] Translations { get; }
        /// <summary>For each of the asset's bones, in its parent's frame.</summary>
        public Quat[] Rotations { get; }

        internal KeeperFrame(int bones) { Translations = new Vec3[bones]; Rotations = new Quat[bones]; }
    }

    /// <summary>The file keeper.bin, which any number of keepers can share.</summary>
    public sealed class KeeperAsset
    {
        /// <summary>The names of the bones of keeper.glb, in the order of a pose.</summary>
        public IReadOnlyList<string> Bones { get; }
        public bool LeftHanded { get; }

        internal readonly byte[] Bytes;

        /// <param name="bytes">They are copied.</param>
        /// <param name="leftHanded">Negates X in all that its keepers take and give, as Unity does to a GLB.</param>
        public KeeperAsset(byte[] bytes, bool leftHanded = false)
        {
            if (bytes == null) throw new ArgumentNullException(nameof(bytes));
            Bytes = (byte[])bytes.Clone();
            LeftHanded = leftHanded;
            Native.Check(Native.cs_check_asset(Bytes, Bytes.Length));
            var names = new string[Native.cs_bone_count(Bytes)];
            var pin = GCHandle.Alloc(Bytes, GCHandleType.Pinned); // A name is a pointer into the asset.
            try
            {
                for (int bone = 0; bone < names.Length; bone++) names[bone] = Native.Text(Native.cs_bone_name(Bytes, bone));
            }
            finally
            {
                pin.Free();
            }
            Bones = Array.AsReadOnly(names);
        }

        // From the game's axes to the library's, or back. Unlike -x, 0 - x leaves a zero's sign alone.
        internal Vec3 Mirror(Vec3 v) => LeftHanded ? new Vec3(0.0 - v.X, v.Y, v.Z) : v;
        internal Quat Mirror(Quat q) => LeftHanded ? new Quat(q.X, 0.0 - q.Y, 0.0 - q.Z, q.W) : q;
    }

    /// <summary>A keeper for a ball that your game moves.</summary>
    public sealed class LiveKeeper
    {
        public const int SnapshotSize = Layout.SnapshotSize;

        readonly KeeperAsset asset;
        readonly byte[] state;
        readonly Block input = new Block(Layout.Input.Size), output = new Block(Layout.Frame.Size);
        readonly double[] translations, rotations;
        readonly KeeperFrame frame;

        /// <param name="asset">What is not given here stays as it was exported.</param>
        /// <param name="level">A <see cref="Level"/>.</param>
        /// <param name="skill">Laid over the level.</param>
        /// <param name="goal">Its size.</param>
        /// <param name="at">The middle of the goal line. By default, the origin.</param>
        /// <param name="facing">From there toward the field, along the ground. By default, +Z.</param>
        /// <param name="seed">0 or more. One seed gives one game.</param>
        /// <param name="offset">Metres by which each hand is sent wide of its target.</param>
        public LiveKeeper(
            KeeperAsset asset, double? level = null, KeeperSkill skill = default(KeeperSkill),
            GoalSize goal = default(GoalSize), Vec3? at = null, Vec3? facing = null, long seed = 0, double? offset = null)
        {
            this.asset = asset ?? throw new ArgumentNullException(nameof(asset));
            if (seed < 0) throw new KeeperException(Status.BadSetup, $"The seed must be 0 or more, not {seed}.");
            var setup = new Block(Layout.Setup.Size);
            Native.Check(Native.cs_default_setup(asset.Bytes, setup.Words));
            if (level.HasValue) Native.Check(Native.cs_set_level(asset.Bytes, setup.Words, level.Value));
            setup.Put(Layout.Setup.Reaction, skill.Reaction);
            setup.Put(Layout.Setup.Reading, skill.Reading);
            setup.Put(Layout.Setup.HandError, skill.HandError);
            setup.Put(Layout.Setup.Handling, skill.Handling);
            setup.Put(Layout.Setup.Athleticism, skill.Athleticism);
            setup.Put(Layout.Setup.Offset, offset);
            setup.Put(Layout.Setup.Width, goal.Width);
            setup.Put(Layout.Setup.Height, goal.Height);
            setup.Put(Layout.Setup.PenaltySpot, goal.PenaltySpot);
            setup.Put(Layout.Setup.Area, goal.Area);
            if (at.HasValue) setup.Put(Layout.Setup.At, asset.Mirror(at.Value));
            if (facing.HasValue) setup.Put(Layout.Setup.Facing, asset.Mirror(facing.Value));
            state = new byte[Native.cs_state_size(asset.Bytes)];
            Native.Check(Native.cs_start(asset.Bytes, state, setup.Words, seed));
            translations = new double[3 * asset.Bones.Count];
            rotations = new double[4 * asset.Bones.Count];
            frame = new KeeperFrame(asset.Bones.Count);
        }

        /// <summary>
        /// Plays on for dt seconds, in which your game has moved its ball. Without a velocity he takes it from the
        /// positions. Without mayHandle he neither catches the ball nor picks it up.
        /// </summary>
        public KeeperFrame Step(
            double dt, Vec3 ball, Vec3? velocity = null, IReadOnlyList<OtherPlayer> players = null, bool mayHandle = true)
        {
            input.Put(Layout.Input.Dt, dt);
            input.Put(Layout.Input.Ball, asset.Mirror(ball));
            input.Put(Layout.Input.Velocity, asset.Mirror(velocity.GetValueOrDefault()));
            input.Put(Layout.Input.HasVelocity, velocity.HasValue);
            input.Put(Layout.Input.MayHandle, mayHandle);
            int count = players?.Count ?? 0;
            input.PutInteger(Layout.Input.PlayerCount, count); // The library refuses too many.
            for (int index = 0; index < Math.Min(count, Layout.MostPlayers); index++)
            {
                OtherPlayer player = players[index];
                int at = Layout.Input.Players + index * Layout.Player.Size;
                input.Put(at + Layout.Player.Position, asset.Mirror(player.Position));
                input.Put(at + Layout.Player.Velocity, asset.Mirror(player.Velocity));
                input.Put(at + Layout.Player.Opponent, player.Opponent);
                input.Put(at + Layout.Player.HasBall, player.HasBall);
            }
            Native.Check(Native.cs_step(asset.Bytes, state, input.Words, output.Words));
            ReadOutput();
            ReadPose();
            return frame;
        }

        /// <summary>
        /// Go is to a place, and Dive for a point, now. Penalty is for a kick after so many seconds. Stay holds his
        /// line, and Play leaves him to decide again. Rush charges the ball. Roll, Throw, Punt and Kick send it to a
        /// place, and give false if that is beyond him and he only does his best.
        /// </summary>
        public bool Order(OrderKind order, Vec3? to = null, double after = 0.5)
        {
            if (!to.HasValue && (Layout.OrdersWithAPoint >> (int)order & 1) != 0) Native.Check(Status.BadOrder);
            Vec3 point = asset.Mirror(to.GetValueOrDefault());
            Status status = Native.cs_order(asset.Bytes, state, order, point.X, point.Y, point.Z, after);
            if (status != Status.BeyondHim) Native.Check(status);
            return status != Status.BeyondHim;
        }

        /// <summary>For rollback. To make no garbage, pass an array of <see cref="SnapshotSize"/> bytes to fill.</summary>
        public byte[] Snapshot(byte[] into = null)
        {
            into = into ?? new byte[SnapshotSize];
            if (into.Length != SnapshotSize)
                throw new ArgumentException($"A snapshot is {SnapshotSize} bytes, not {into.Length}.", nameof(into));
            Native.Check(Native.cs_snapshot(asset.Bytes, state, into));
            return into;
        }

        /// <summary>Takes the snapshot of any keeper with the same asset, skill and goal.</summary>
        public void Restore(byte[] saved)
        {
            if (saved == null) throw new ArgumentNullException(nameof(saved));
            Native.Check(Native.cs_restore(asset.Bytes, state, saved, saved.Length));
        }

        void ReadOutput()
        {
            frame.Time = output.Number(Layout.Frame.Time);
            frame.Ball = asset.Mirror(output.Vector(Layout.Frame.Ball));
            frame.BallVelocity = asset.Mirror(output.Vector(Layout.Frame.BallVelocity));
            frame.BallRotation = asset.Mirror(output.Rotation(Layout.Frame.BallRotation));
            frame.Touched = output.Flag(Layout.Frame.Touched);
            frame.Held = output.Flag(Layout.Frame.Held);
            frame.Activity = (ActivityKind)output.Integer(Layout.Frame.Activity);
            frame.Events.Clear();
            for (int index = 0; index < output.Integer(Layout.Frame.EventCount); index++)
            {
                int at = Layout.Frame.Events + index * Layout.Event.Size;
                long part = output.Integer(at + Layout.Event.Part);
                frame.Events.Add(new KeeperEvent
                {
                    Kind = (EventKind)output.Integer(at + Layout.Event.Kind),
                    Part = part < 0 ? (PartKind?)null : (PartKind)part,
                    Time = output.Number(at + Layout.Event.Time),
                    Speed = output.Number(at + Layout.Event.Speed),
                    Position = asset.Mirror(output.Vector(at + Layout.Event.Position)),
                });
            }
        }

        void ReadPose()
        {
            double[] t = translations, r = rotations;
            Native.Check(Native.cs_pose(asset.Bytes, state, t, r));
            for (int bone = 0; bone < frame.Rotations.Length; bone++)
            {
                frame.Translations[bone] = asset.Mirror(new Vec3(t[3 * bone], t[3 * bone + 1], t[3 * bone + 2]));
                frame.Rotations[bone] = asset.Mirror(new Quat(r[4 * bone], r[4 * bone + 1], r[4 * bone + 2], r[4 * bone + 3]));
            }
        }
    }

    /// <summary>The size of each struct of cleansheet.h and the offsets of its fields, in bytes.</summary>
    static class Layout
    {
        public const int MostEvents = (Frame.Size - Frame.Events) / Event.Size;
        // @cs_layout
    }

    /// <summary>One such struct. Declared as a struct with arrays, it would be copied to new memory at each call.</summary>
    sealed class Block
    {
        public readonly long[] Words;

        public Block(int size) { Words = new long[(size + 7) / 8]; }

        public long Integer(int at) => Words[at / 8];
        public bool Flag(int at) => Buffer.GetByte(Words, at) != 0;
        public double Number(int at) => BitConverter.Int64BitsToDouble(Words[at / 8]);
        public Vec3 Vector(int at) => new Vec3(Number(at), Number(at + 8), Number(at + 16));
        public Quat Rotation(int at) => new Quat(Number(at), Number(at + 8), Number(at + 16), Number(at + 24));

        public void PutInteger(int at, long integer) { Words[at / 8] = integer; }
        public void Put(int at, bool flag) { Buffer.SetByte(Words, at, flag ? (byte)1 : (byte)0); }
        public void Put(int at, double? number) { if (number.HasValue) Words[at / 8] = BitConverter.DoubleToInt64Bits(number.Value); }
        public void Put(int at, Vec3 v) { Put(at, v.X); Put(at + 8, v.Y); Put(at + 16, v.Z); }
    }

    /// <summary>
    /// An array of numbers is pinned for a call and not copied, and the library keeps no pointer. Marking one as
    /// [Out] is not needed, and makes a step many times slower on Mono.
    /// </summary>
    static class Native
    {
        const string Library = "cleansheet";

        [DllImport(Library)] public static extern IntPtr cs_message(Status status);
        [DllImport(Library)] public static extern Status cs_check_asset(byte[] asset, long size);
        [DllImport(Library)] public static extern int cs_bone_count(byte[] asset);
        [DllImport(Library)] public static extern IntPtr cs_bone_name(byte[] asset, int bone);
        [DllImport(Library)] public static extern Status cs_default_setup(byte[] asset, long[] setup);
        [DllImport(Library)] public static extern Status cs_set_level(byte[] asset, long[] setup, double level);
        [DllImport(Library)] public static extern long cs_state_size(byte[] asset);
        [DllImport(Library)] public static extern Status cs_start(byte[] asset, byte[] state, long[] setup, long seed);
        [DllImport(Library)] public static extern Status cs_step(byte[] asset, byte[] state, long[] input, long[] frame);
        [DllImport(Library)] public static extern Status cs_order(byte[] asset, byte[] state, OrderKind order, double x, double y, double z, double after);
        [DllImport(Library)] public static extern Status cs_pose(byte[] asset, byte[] state, double[] translations, double[] rotations);
        [DllImport(Library)] public static extern Status cs_snapshot(byte[] asset, byte[] state, byte[] snapshot);
        [DllImport(Library)] public static extern Status cs_restore(byte[] asset, byte[] state, byte[] snapshot, long size);

        public static void Check(Status status)
        {
            if (status != Status.Ok) throw new KeeperException(status, Text(cs_message(status)));
        }

        /// <summary>Marshal.PtrToStringUTF8 is missing from Unity's .NET Standard 2.0 and .NET Framework.</summary>
        public static string Text(IntPtr utf8)
        {
            var bytes = new List<byte>();
            for (byte next; (next = Marshal.ReadByte(utf8, bytes.Count)) != 0;) bytes.Add(next);
            return Encoding.UTF8.GetString(bytes.ToArray());
        }
    }
}
