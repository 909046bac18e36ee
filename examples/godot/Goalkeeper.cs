// The live keeper in Godot 4 .NET. This file has not been run in Godot. docs/csharp.md says how to set it up.
using System;
using System.Linq;
using System.Runtime.InteropServices;
using Cleansheet;
using Godot;

/// <summary>Goes on the root of keeper.glb, which stays at the origin with no rotation or scale.</summary>
public partial class Goalkeeper : Node3D
{
    const string Folder = "res://keeper";

    [Export] public Skeleton3D Skeleton { get; set; }
    /// <summary>The middle of the goal line, with its +Z toward the field.</summary>
    [Export] public Node3D Goal { get; set; }
    [Export] public RigidBody3D Ball { get; set; }
    [Export(PropertyHint.Range, "0,1.5,0.05")] public double Level { get; set; } = 1;
    [Export] public int Seed { get; set; }

    /// <summary>For orders and snapshots.</summary>
    public LiveKeeper Keeper { get; private set; }
    public event Action<KeeperEvent> Happened;

    int[] bones;

    // .NET does not look in res://. In an exported game, the library lies beside the executable.
    static Goalkeeper() => NativeLibrary.SetDllImportResolver(typeof(LiveKeeper).Assembly, (name, _, _) =>
    {
        if (name != "cleansheet") return IntPtr.Zero;
        string folder = OS.HasFeature("editor") ? ProjectSettings.GlobalizePath(Folder) : OS.GetExecutablePath().GetBaseDir();
        string file = OS.GetName() switch { "Windows" => "cleansheet.dll", "macOS" => "libcleansheet.dylib", _ => "libcleansheet.so" };
        return NativeLibrary.Load(folder.PathJoin(file));
    });

    public override void _Ready()
    {
        var asset = new KeeperAsset(Godot.FileAccess.GetFileAsBytes(Folder.PathJoin("keeper.bin")));
        Vector3 facing = Goal.GlobalTransform.Basis.Z;
        Keeper = new LiveKeeper(asset, Level, at: Goal.GlobalPosition, facing: new Vec3(facing.X, 0, facing.Z), seed: Seed);
        // The importer replaces these two characters in a bone's name.
        bones = asset.Bones.Select(bone => Skeleton.FindBone(bone.Replace(':', '_').Replace('/', '_'))).ToArray();
        int missing = Array.IndexOf(bones, -1);
        if (missing >= 0) throw new InvalidOperationException($"{Name} has no bone {asset.Bones[missing]}.");
    }

    public override void _PhysicsProcess(double delta)
    {
        PhysicsDirectBodyState3D ball = PhysicsServer3D.BodyGetDirectState(Ball.GetRid());
        KeeperFrame frame = Keeper.Step(delta, ball.Transform.Origin, ball.LinearVelocity);
        for (int bone = 0; bone < bones.Length; bone++)
        {
            Skeleton.SetBonePosePosition(bones[bone], frame.Translations[bone]);
            Skeleton.SetBonePoseRotation(bones[bone], frame.Rotations[bone]);
        }
        if (frame.Touched)
        {
            ball.Transform = new Transform3D(frame.Held ? new Basis(frame.BallRotation) : ball.Transform.Basis, frame.Ball);
            ball.LinearVelocity = frame.BallVelocity;
        }
        if (frame.Held) ball.AngularVelocity = Vector3.Zero;
        foreach (KeeperEvent happened in frame.Events) Happened?.Invoke(happened);
    }
}
