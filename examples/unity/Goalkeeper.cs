// The live keeper in Unity. This file has not been run in Unity. docs/csharp.md says how to set it up.
using System.Linq;
using Cleansheet;
using UnityEngine;

/// <summary>Goes on the root of keeper.glb, which stays at the origin with no rotation or scale.</summary>
public class Goalkeeper : MonoBehaviour
{
    [Tooltip("keeper.bin, renamed to keeper.bytes")] public TextAsset asset;
    [Tooltip("The middle of the goal line, with its blue axis toward the field")] public Transform goal;
    public Rigidbody ball;
    [Range(0f, 1.5f)] public float level = 1f;
    public int seed;

    /// <summary>For orders and snapshots.</summary>
    public LiveKeeper Keeper { get; private set; }
    public event System.Action<KeeperEvent> Happened;

    Transform[] bones;

#if UNITY_6000_0_OR_NEWER
    Vector3 BallVelocity { get => ball.linearVelocity; set => ball.linearVelocity = value; }
#else
    Vector3 BallVelocity { get => ball.velocity; set => ball.velocity = value; }
#endif

    void Awake()
    {
        var loaded = new KeeperAsset(asset.bytes, leftHanded: true);
        var facing = new Vec3(goal.forward.x, 0, goal.forward.z);
        Keeper = new LiveKeeper(loaded, level, at: goal.position, facing: facing, seed: seed);
        var named = GetComponentsInChildren<Transform>(true).ToLookup(node => node.name);
        bones = loaded.Bones.Select(bone => named[bone].FirstOrDefault()).ToArray();
        int missing = System.Array.IndexOf(bones, null);
        if (missing >= 0) throw new MissingReferenceException($"{name} has no bone {loaded.Bones[missing]}.");
        // His bones leave the bounds that the mesh was imported with.
        foreach (var skin in GetComponentsInChildren<SkinnedMeshRenderer>()) skin.updateWhenOffscreen = true;
    }

    void FixedUpdate()
    {
        KeeperFrame frame = Keeper.Step(Time.fixedDeltaTime, ball.position, BallVelocity);
        for (int bone = 0; bone < bones.Length; bone++)
        {
            bones[bone].localPosition = frame.Translations[bone];
            bones[bone].localRotation = frame.Rotations[bone];
        }
        if (frame.Touched)
        {
            ball.position = frame.Ball;
            BallVelocity = frame.BallVelocity;
        }
        if (frame.Held)
        {
            ball.rotation = frame.BallRotation;
            ball.angularVelocity = Vector3.zero;
        }
        foreach (KeeperEvent happened in frame.Events) Happened?.Invoke(happened);
    }
}
