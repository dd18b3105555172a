"""dlib's and OpenCV's side of the benchmark. Reads a JSON list of faces and prints one JSON object.

    peers.py train|align|align68|find|process|cascade FACES MODEL

A face is {file, box: [x, y, width, height], points: [x0, y0, ...]}; the last three need only its file.
"""

import json
import os
import sys
import time

import cv2
import dlib
import numpy

# dlib gives whole pixels, so for scoring it is shown the picture this many times as large.
ZOOM = 5


def rectangle(box: list[float]) -> dlib.rectangle:
    x, y, width, height = box
    return dlib.rectangle(round(x), round(y), round(x + width), round(y + height))


def labelled(box: list[float], points: numpy.ndarray) -> list[dlib.full_object_detection]:
    return [dlib.full_object_detection(rectangle(box), [dlib.point(round(x), round(y)) for x, y in points])]


def coordinates(fit: dlib.full_object_detection) -> list[float]:
    return [value for point in fit.parts() for value in (point.x, point.y)]


def fine_fit(predictor: dlib.shape_predictor, image: numpy.ndarray, box: list[float]) -> list[float]:
    centre = (ZOOM - 1) / 2
    x, y, width, height = (ZOOM * value for value in box)
    large = image.repeat(ZOOM, axis=0).repeat(ZOOM, axis=1)
    fit = predictor(large, rectangle([x + centre, y + centre, width, height]))
    return [(value - centre) / ZOOM for value in coordinates(fit)]


def train(data: dict, model: str) -> dict:
    images, labels = [], []
    for face in data["faces"]:
        image = dlib.load_grayscale_image(face["file"])
        points = numpy.array(face["points"]).reshape(-1, 2)
        x, y, width, height = face["box"]
        last = image.shape[1] - 1
        images += [image, numpy.ascontiguousarray(image[:, ::-1])]
        labels += [
            labelled(face["box"], points),
            labelled([last - x - width, y, width, height], points[data["mirror"]] * [-1, 1] + [last, 0]),
        ]
    options = dlib.shape_predictor_training_options()
    options.cascade_depth = 10
    options.num_trees_per_cascade_level = 500
    options.tree_depth = 5
    options.oversampling_amount = 20
    options.num_threads = os.cpu_count()
    started = time.process_time()
    predictor = dlib.train_shape_predictor(images, labels, options)
    seconds = time.process_time() - started
    predictor.save(model)
    return {"cpuSeconds": seconds}


def align(data: dict, model: str) -> dict:
    predictor = dlib.shape_predictor(model)
    faces = [(dlib.load_grayscale_image(face["file"]), rectangle(face["box"])) for face in data["faces"]]
    rounds = []
    for _ in range(data["rounds"]):
        started = time.process_time()
        for image, box in faces:
            predictor(image, box)
        rounds.append((time.process_time() - started) * 1000 / len(faces))
    shapes = [[fine_fit(predictor, image, face["box"])] for (image, _), face in zip(faces, data["faces"])]
    return {"milliseconds": rounds, "shapes": shapes}


def find(data: dict, model: str) -> dict:
    """Every face's points. The picture is doubled first, as the detector sees no face under 80 px."""
    detector, predictor = dlib.get_frontal_face_detector(), dlib.shape_predictor(model)
    images = (dlib.load_grayscale_image(face["file"]) for face in data["faces"])
    return {"shapes": [[coordinates(predictor(image, box)) for box in detector(image, 1)] for image in images]}


def process(data: dict, model: str) -> dict:
    detector, predictor = dlib.get_frontal_face_detector(), dlib.shape_predictor(model)
    started = time.process_time()
    for face in data["faces"]:
        image = dlib.load_grayscale_image(face["file"])
        boxes = detector(image, 0)
        if boxes:
            predictor(image, max(boxes, key=dlib.rectangle.area))
    return {"milliseconds": (time.process_time() - started) * 1000 / len(data["faces"])}


def cascade(data: dict, model: str) -> dict:
    """Decoding and detection alone, on one core, down to a sixth of the shorter side as in `process`."""
    cv2.setNumThreads(1)
    classifier = cv2.CascadeClassifier(model)
    boxes = []
    started = time.process_time()
    for face in data["faces"]:
        image = cv2.imread(face["file"], cv2.IMREAD_GRAYSCALE)
        smallest = min(image.shape) // 6
        boxes.append(numpy.array(classifier.detectMultiScale(image, minSize=(smallest, smallest))).tolist())
    return {"milliseconds": (time.process_time() - started) * 1000 / len(data["faces"]), "boxes": boxes}


if __name__ == "__main__":
    action, faces_path, model_path = sys.argv[1:]
    with open(faces_path, encoding="utf-8") as file:
        actions = {"train": train, "align": align, "align68": align, "find": find, "process": process, "cascade": cascade}
        print(json.dumps(actions[action](json.load(file), model_path)))
