// keeper.glb in three.js, and an exported keeper's pose on it.
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

/** `names` are a runtime's `bones`. Add `object` to a scene, unmoved, and call `pose(frame.pose)`. */
export async function loadCharacter(url, names, renderer) {
  const loader = new GLTFLoader() // A user's character is compressed as it was in his own file.
    .setDRACOLoader(new DRACOLoader())
    .setKTX2Loader(new KTX2Loader().detectSupport(renderer))
    .setMeshoptDecoder(MeshoptDecoder);
  const { scene: object } = await loader.loadAsync(url);

  const nodes = new Map();
  object.traverse(node => {
    node.castShadow = true;
    node.frustumCulled = false; // A skinned mesh's bounds do not follow its bones.
    const { name } = node.userData; // `node.name` has lost any ":" or ".".
    if (node.isBone || !nodes.has(name)) nodes.set(name, node);
  });
  const missing = names.find(name => !nodes.has(name));
  if (missing !== undefined) throw new Error(`${url} has no bone "${missing}". Export it again, with keeper.bin.`);
  const bones = names.map(name => nodes.get(name));

  function pose({ translations, rotations }) {
    bones.forEach((bone, i) => {
      bone.position.fromArray(translations, 3 * i);
      bone.quaternion.fromArray(rotations, 4 * i);
    });
  }
  return { object, pose };
}
