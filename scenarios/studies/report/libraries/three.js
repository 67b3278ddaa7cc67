// The parts of three.js that pages use.

export {
  BufferAttribute, BufferGeometry, CanvasTexture, Color, CylinderGeometry, DirectionalLight, DoubleSide, GreaterDepth, Group, HemisphereLight,
  InstancedMesh, LineBasicMaterial, LineSegments, MOUSE, Mesh, MeshBasicMaterial, MeshLambertMaterial, Object3D, OrthographicCamera,
  PerspectiveCamera, PlaneGeometry, Points, PointsMaterial, Raycaster, SRGBColorSpace, Scene, ShapeUtils, TOUCH, Vector2, Vector3, WebGLRenderer,
} from "three";
export {OrbitControls} from "three/addons/controls/OrbitControls.js";
export {LineMaterial} from "three/addons/lines/LineMaterial.js";
export {LineSegments2} from "three/addons/lines/LineSegments2.js";
export {LineSegmentsGeometry} from "three/addons/lines/LineSegmentsGeometry.js";
