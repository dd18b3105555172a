"""dlib's side of the benchmark. Reads a JSON list of faces and prints one JSON object.

    dlib_peer.py train|align|process FACES MODEL

A face is {file, box: [x, y, width, height], points: [x0, y0, ...]}; `process` needs only its file.
"""

import json
import os
import sys
import time

import dlib
import numpy


def rectangle(box: list[float]) -> dlib.rectangle:
    x, y, width, height = box
    return dlib.rectangle(round(x), round(y), round(x + width), round(y + height))


def labelled(box: list[float], points: numpy.ndarray) -> list[dlib.full_object_detection]:
    return [dlib.full_object_detection(rectangle(box), [dlib.point(round(x), round(y)) for x, y in points])]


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
        started = time.perf_counter()
        fits = [predictor(image, box) for image, box in faces]
        rounds.append((time.perf_counter() - started) * 1000 / len(faces))
    return {"milliseconds": rounds, "shapes": [[v for p in fit.parts() for v in (p.x, p.y)] for fit in fits]}


def process(data: dict, model: str) -> dict:
    detector, predictor = dlib.get_frontal_face_detector(), dlib.shape_predictor(model)
    started = time.process_time()
    for face in data["faces"]:
        image = dlib.load_grayscale_image(face["file"])
        boxes = detector(image, 0)
        if boxes:
            predictor(image, max(boxes, key=dlib.rectangle.area))
    return {"milliseconds": (time.process_time() - started) * 1000 / len(data["faces"])}


if __name__ == "__main__":
    action, faces_path, model_path = sys.argv[1:]
    with open(faces_path, encoding="utf-8") as file:
        print(json.dumps({"train": train, "align": align, "process": process}[action](json.load(file), model_path)))
