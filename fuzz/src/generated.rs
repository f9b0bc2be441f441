//! What the feature `arbitrary` makes is valid, and a scene made of it answers as its snapshot does.

use arbitrary::Unstructured;
use samehit::{
    Digest, Filter, Flight, Geometry, HeapScene, Key, Ray, SceneChange, SharedShape, Sweep,
};

pub fn run(input: &[u8]) -> u64 {
    let (mut bytes, mut scene) = (Unstructured::new(input), HeapScene::with_capacity(8).unwrap());
    let (ray, sweep, flight): (Ray, Sweep, Flight) = bytes.arbitrary().unwrap();
    for _ in 0..40 {
        bytes.arbitrary::<SceneChange<SharedShape>>().unwrap().apply(&mut scene).unwrap();
    }

    let mut saved = vec![0; scene.snapshot_len()];
    let mut restored = HeapScene::with_capacity(16).unwrap();
    let geometry = |key: Key| {
        let mut shapes = scene.iter().map(|(_, collider)| &collider.shape);
        shapes.find(|shape| shape.shape().key() == Some(key)).cloned()
    };
    restored.restore(scene.snapshot(&mut saved).unwrap(), geometry).unwrap();
    let [first, second] = [&scene, &restored].map(|scene| {
        let all = Filter::ALL;
        (scene.raycast(ray, all), scene.sweep(sweep, all), scene.impact(flight, all))
    });
    assert_eq!(first, second);
    Digest::new().add(&first.0).add(&first.1).add(&first.2).add(&scene.checksum()).finish()
}
