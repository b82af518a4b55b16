import pytest

from septum.build import inference
from septum.errors import SeptumError


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Holds the models, and events.parquet."""
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    from inference_jobs import GRAPHS, make_events

    from HeterogeneousCore.Inference._model_files import write_models

    try:
        python = inference.python_with_onnx()
    except SeptumError as error:
        pytest.skip(str(error))
    made = tmp_path_factory.mktemp("inference")
    write_models(python, made, GRAPHS)
    parquet.write_table(pyarrow.table(make_events()), made / "events.parquet", row_group_size=400)
    return made
