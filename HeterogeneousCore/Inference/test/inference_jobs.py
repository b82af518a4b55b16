"""The tests' models, with the same functions in NumPy, and their events."""

import numpy as np

from HeterogeneousCore.Inference._model_files import weights

_random = np.random.default_rng(21)
# An odd width, so that rows begin at every alignment.
W, V = (_random.normal(0, 0.5, shape).astype("float32") for shape in ((2, 19), (19, 3)))
_WEIGHTS = weights(w=W, v=V, one=np.array([1]), two=np.array([2]), last=np.array([-1]))
EVENTS, LONGEST = 1500, 9


def embedded(rows):
    return np.tanh(np.asarray(rows, "float64") @ W)


def score(rows):
    return np.log(np.exp(embedded(rows)).sum(axis=-1))


def classes(rows):
    return embedded(rows) @ V


def pooled(rows):
    return embedded(rows).sum(axis=0) @ V


def in_context(rows):
    """For each object, but from all of its event."""
    return classes(rows) + pooled(rows)


def _graph(inputs, outputs, body):
    return f"({inputs}) => ({outputs}) {_WEIGHTS} {{ {body} }}"


_EMBED = "a = MatMul(x, w)  h = Tanh(a)"
_SCORE = f"{_EMBED}  e = Exp(h)  s = ReduceSum<keepdims=0>(e, last)  y = Log(s)"
# Without the mask, the padding would give NaN.
_POOL = f"""{_EMBED}  q = Mul(x, x)  n = ReduceSum(q, last)  u = Div(n, n)  g = Mul(h, u)  z = Sub(h, h)
    k = Where(real, g, z)  s = ReduceSum(k, one)  p = MatMul(s, v)  event = Squeeze(p, one)"""
_CONTEXT = f"{_POOL}  c = MatMul(h, v)  objects = Add(c, p)"
_REAL = "real = Unsqueeze(mask, two)"
_TURN = "x = Transpose<perm=[0,2,1]>(t)  m = Transpose<perm=[0,2,1]>(mask)  real = Cast<to=9>(m)"
_BACK = "y = Transpose<perm=[0,2,1]>(objects)"

GRAPHS = {
    "score": _graph("float[N,2] x", "float[N] y", _SCORE),
    "column": _graph("float[N,2] x", "float[N,1] z", f"{_SCORE}  z = Unsqueeze(y, one)"),
    "single": _graph("float[1,2] x", "float z", f"{_SCORE}  z = Squeeze(y)"),
    "seven": _graph("float[7,2] x", "float[7] y", _SCORE),
    "classifier": _graph(
        "float[N,K] x",
        "int64[N] label, float[N,M] y",
        f"{_EMBED}  y = MatMul(h, v)  label = ArgMax<axis=1, keepdims=0>(y)",
    ),
    "channel": _graph("float[N,2,1] t", "float[N] y", f"x = Squeeze(t, two)  {_SCORE}"),
    "zipped": _graph(
        "float[N,2] x",
        "string[N] label, seq(map(string, float)) y",
        f"""{_EMBED}  p = MatMul(h, v)  i = ArgMax<axis=1, keepdims=0>(p)  label = Cast<to=8>(i)
        y = ai.onnx.ml.ZipMap<classlabels_strings=["b", "c", "light"]>(p)""",
    ),
    "doubles": "(double[N,2] x) => (double[N,2] y) { y = Neg(x) }",
    "integers": "(int64[N,2] x) => (int64[N,2] y) { y = Neg(x) }",
    "bytes": "(int8[N] x) => (int8[N] y) { y = Identity(x) }",
    "free": _graph("float[N,L,2] x, bool[N,L] mask", "float[N,L,3] objects, float[N,3] event", f"{_REAL}  {_CONTEXT}"),
    "fixed": _graph("bool[N,9] mask, float[N,9,2] x", "float[N,9,3] objects", f"{_REAL}  {_CONTEXT}"),
    "turned": _graph("float[N,2,L] t, float[N,1,L] mask", "float[N,3,L] y", f"{_TURN}  {_CONTEXT}  {_BACK}"),
    "three": _graph("float[1,2,3] t, float[1,1,3] mask", "float[1,3,3] y", f"{_TURN}  {_CONTEXT}  {_BACK}"),
    "inverted": _graph(
        "float[N,9,2] x, bool[N,9] padding", "float[N,3] event", f"mask = Not(padding)  {_REAL}  {_POOL}"
    ),
    "unmasked": _graph(
        "float[N,L,2] x", "float[N,3] y", f"{_EMBED}  s = ReduceSum<keepdims=0>(h, one)  y = MatMul(s, v)"
    ),
    "square": _graph("float[N,2,2] x", "float[N,2] y", _SCORE),
    "wide": "(float[N,1] x) => (float[N] y) <int64[2] width = {1, 20000}> "
    "{ h = Expand(x, width)  y = ReduceMax<axes=[1], keepdims=0>(h) }",
    "mixing": "(float[N,2] x) => (float[N,2] y) { y = Softmax<axis=0>(x) }",
    "random": "(float[N,2] x) => (float[N,2] y) { y = RandomUniformLike(x) }",
    "reducing": "(float[N,2] x) => (float[1,2] y) { y = ReduceMax<axes=[0]>(x) }",
    "half": "(float16[N,2] x) => (float16[N,2] y) { y = Identity(x) }",
    "additive": _graph(
        "float[N,9,2] x, float[N,9] mask",
        "float[N,3] z",
        f"{_EMBED}  e = Exp(mask)  m = Unsqueeze(e, two)  k = Mul(h, m)  "
        "s = ReduceSum<keepdims=0>(k, one)  z = MatMul(s, v)",
    ),
    "zeros": _graph(
        "float[N,9,2] x, float[N,9] mask",
        "float[N,3] z",
        f"{_EMBED}  s = ReduceSum<keepdims=0>(h, one)  z = MatMul(s, v)",
    ),
    # On the trials' values it always gives 0.
    "saturated": "(float[N,9] x, bool[N,9] mask) => (float[N] y) <float zero = {0}, int64[1] one = {1}> "
    "{ n = Neg(x)  r = Relu(n)  k = Where(mask, zero, r)  y = ReduceSum<keepdims=0>(k, one) }",
    "charged": "(float[N,L,2] x, float[N,L,1] charge) => (float[N,L,2] y) { y = Add(x, charge) }",
    "apart": "(float[N,1] pt, float[N,1] eta) => (float[N,1] y) { y = Add(pt, eta) }",
    "weighted": "(float[N,4,2] x, float[N,4] bias) => (float[N,4] y) "
    "{ s = ReduceMax<axes=[2], keepdims=0>(x)  t = Add(s, bias)  y = Softmax<axis=1>(t) }",
    "global": "(float[N,L,2] x, float[N,3] extra) => (float[N,3] y) { y = Identity(extra) }",
    "years": "(int64[N] x) => (float[N] y) <int64 first = {2016}, float[3] gains = {1, 2, 4}> "
    "{ i = Sub(x, first)  y = Gather(gains, i) }",
    "pair": "(float[N,2] x, int64[N,1] n) => (float[N,2] shifted, float[N,2] twice) "
    "{ f = Cast<to=1>(n)  shifted = Add(x, f)  twice = Add(x, x) }",
}


def make_events():
    """Lists of 0 to LONGEST jets, and numbers for each event."""
    random = np.random.default_rng(5)
    counts = random.integers(0, LONGEST + 1, EVENTS)
    counts[:4] = [2, 0, LONGEST, 0]

    def lists(values):
        return np.split(values, np.cumsum(counts)[:-1])

    return {
        "event": np.arange(1, EVENTS + 1, dtype="uint64"),
        "Jet_pt": lists(random.normal(size=counts.sum()).astype("float32")),
        "Jet_eta": lists(random.normal(size=counts.sum())),
        "Jet_tracks": lists(random.integers(0, 200, counts.sum(), "uint8")),
        "Jet_id": lists(random.integers(2**60, 2**61, counts.sum())),
        "Muon_pt": [np.ones(2, "float32")] * EVENTS,
        "MET_pt": random.normal(size=EVENTS).astype("float32"),
        "MET_phi": random.normal(size=EVENTS).astype("float32"),
        "year": random.integers(2016, 2019, EVENTS, "int16"),
        "Jet_flag": lists(random.random(counts.sum()) < 0.2),
    }


def module(model, outputs="y", inputs="pt,eta", src="source:Jet", more=""):
    """The text of an ONNXProducer, for a configuration that defines FOLDER."""
    table = f"src=cms.InputTag({src!r}), " if src else ""
    return (
        f"cms.EDProducer('ONNXProducer', model=cms.string(FOLDER + '/{model}.onnx'), {table}"
        f"inputs=cms.vstring({inputs.split(',')}), outputs=cms.vstring({outputs.split(',')}), {more})"
    )


def job(folder, modules, more="", reads=True):
    """Runs the modules on folder/events.parquet, and writes their products to out.parquet."""
    source = "'PoolSource', fileNames=cms.untracked.vstring(FOLDER + '/events.parquet')" if reads else "'EmptySource'"
    lines = [
        f"FOLDER = {str(folder)!r}",
        "process = cms.Process('TEST')",
        f"process.source = cms.Source({source})",
        "process.MessageLogger.cerr.FwkReport.reportEvery = 1000000",
        *(f"process.{label} = {text}" for label, text in modules.items()),
        f"process.path = cms.Path({' + '.join(f'process.{label}' for label in modules)})",
        "process.out = cms.OutputModule('PoolOutputModule', fileName=cms.untracked.string('out.parquet'))",
        "process.end = cms.EndPath(process.out)" if reads else "process.maxEvents.input = 1",
    ]
    return "\n".join([*lines, more, ""])
