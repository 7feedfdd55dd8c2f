#!/usr/bin/env python3
import json
import sys

given = json.load(sys.stdin)
json.dump({"score": int(given["output"].strip() == given["task"]["reference"])}, sys.stdout)
