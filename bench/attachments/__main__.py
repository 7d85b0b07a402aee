"""How many values are painted over in generated pictures, and what masking a file costs.

python -m bench.attachments recall
python -m bench.attachments speed
"""

import argparse
import asyncio
from pathlib import Path

from bench.attachments import recall, samples, speed
from proxy.policy.loading import load_policy

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("measure", choices=("recall", "speed"))
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--sizes", type=int, nargs="+", default=samples.SIZES, help="of text, in px")
options = parser.parse_args()
policy = load_policy("default", Path("policies")).with_attachments("mask")
if options.measure == "recall":
    asyncio.run(recall.report(policy, options.seed, tuple(options.sizes)))
else:
    asyncio.run(speed.report(policy, options.seed))
