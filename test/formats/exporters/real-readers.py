"""Opens an export with the tool that it is meant for, and prints what that tool saw as JSON."""

import contextlib
import json
import sys


def with_dlib(path, saved):
    import dlib

    metadata = dlib.image_dataset_metadata
    dataset = metadata.load_image_dataset_metadata(path)
    metadata.save_image_dataset_metadata(dataset, saved)
    # Training opens every image by the name in the file.
    options = dlib.shape_predictor_training_options()
    options.cascade_depth = options.num_trees_per_cascade_level = options.oversampling_amount = 1
    options.num_threads = 1
    dlib.train_shape_predictor(path, saved + ".dat", options)
    return [
        [[part.x, part.y] for _, part in sorted(box.parts.items())]
        for image in dataset.images
        for box in image.boxes
    ]


def with_pycocotools(path):
    from pycocotools.coco import COCO

    coco = COCO(path)
    return [
        {
            "image": coco.imgs[annotation["image_id"]],
            "names": len(coco.cats[annotation["category_id"]]["keypoints"]),
            **annotation,
        }
        for annotation in coco.loadAnns(coco.getAnnIds(imgIds=coco.getImgIds()))
    ]


def with_menpo(*paths):
    import menpo.io

    faces = []
    for path in paths:
        groups = menpo.io.import_landmark_file(path)
        faces += [group.points[:, ::-1].tolist() for group in groups.values()]
        saved = groups if path.endswith(".ljson") else groups["PTS"]
        menpo.io.export_landmark_file(saved, path, overwrite=True)
    return faces


with contextlib.redirect_stdout(sys.stderr):
    seen = globals()["with_" + sys.argv[1]](*sys.argv[2:])
print(json.dumps(seen))
