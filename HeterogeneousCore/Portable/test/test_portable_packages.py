"""What a package of data formats brings: a dictionary, and sometimes older forms."""

import pytest

from septum.build import tools
from septum.testing.fixtures import run_checked, write_files
from septum.workspace import BUILD, IS_BUNDLE, ROOT

pytestmark = pytest.mark.skipif(IS_BUNDLE, reason="a bundle cannot compile")

FORMATS = {
    "Demo/Formats/BuildFile.xml": '<use name="DataFormats/Portable"/><export><lib name="1"/></export>',
    "Demo/Formats/interface/Digis.h": """
        #pragma once
        #include "DataFormats/Portable/interface/PortableHostCollection.h"
        #include "DataFormats/Portable/interface/PortableHostObject.h"
        #include "DataFormats/SoATemplate/interface/SoALayout.h"
        namespace demo {
          struct Spot { float x, y; };
          GENERATE_SOA_LAYOUT(DigiLayout, SOA_COLUMN(int, adc), SOA_SCALAR(Spot, spot))
          using Base = PortableHostCollection<DigiLayout<>>;
          struct Digis : Base {
            using Base::Base;
            int modules = 0;
          };
          using SpotObject = PortableHostObject<Spot>;
        }
    """,
    "Demo/Formats/src/classes.h": '#include "Demo/Formats/interface/Digis.h"\n'
    '#include "DataFormats/Common/interface/Wrapper.h"\n',
    "Demo/Formats/src/classes_def.xml": """
        <lcgdict>
          <class name="demo::DigiLayout<128,false>"/>
          <class name="demo::Base"/>
          <read sourceClass="demo::Base" targetClass="demo::Base" version="[1-]" embed="false"
                source="demo::DigiLayout<128,false> layout_;" target="buffer_,layout_,view_">
            <![CDATA[ demo::Base::ROOTReadStreamer(newObj, onfile.layout_); ]]>
          </read>
          <class name="demo::Digis"/>
          <class name="edm::Wrapper<demo::Digis>" splitLevel="0"/>
          <class name="demo::SpotObject::Product"/>
          <class name="demo::SpotObject"/>
          <class name="edm::Wrapper<demo::SpotObject>" splitLevel="0"/>
        </lcgdict>
    """,
    "Demo/Formats/plugins/BuildFile.xml": '<use name="FWCore/Framework"/><flags CXXFLAGS="-O0"/>',
    "Demo/Formats/plugins/Counter.cc": """
        #include <cstdio>
        #include "Demo/Formats/interface/Digis.h"
        #include "FWCore/Framework/interface/Event.h"
        #include "FWCore/Framework/interface/MakerMacros.h"
        #include "FWCore/Framework/interface/global/EDProducer.h"
        struct Counter : edm::global::EDProducer<> {
          explicit Counter(edm::ParameterSet const&) {}
          void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
            if (auto const old = event.getHandle(oldDigis))
              std::printf("%d %d %g %g\\n", old->modules, (*old)->adc(1), (*old)->spot().y, event.get(oldSpot)->x);
            demo::Digis made(2);
            made.zeroInitialise();
            made.modules = 3;
            made->adc(1) = 4;
            made->spot() = {0, 5};
            event.emplace(digis, std::move(made));
            event.emplace(spot, cms::alpakatools::host(), 6.F, 0.F);
          }
          edm::InputTag const tag{"counter", "", "@skipCurrentProcess"};
          edm::EDGetTokenT<demo::Digis> const oldDigis = consumes(tag);
          edm::EDGetTokenT<demo::SpotObject> const oldSpot = consumes(tag);
          edm::EDPutTokenT<demo::Digis> const digis = produces();
          edm::EDPutTokenT<demo::SpotObject> const spot = produces();
        };
        DEFINE_FWK_MODULE(Counter);
    """,
}

JOB = """
import FWCore.ParameterSet.Config as cms
process = cms.Process({name!r})
process.source = {source}
process.maxEvents.input = 1
process.counter = cms.EDProducer("Counter")
process.out = cms.OutputModule("PoolOutputModule", fileName=cms.untracked.string("{name}.root"))
process.path = cms.Path(process.counter)
process.end = cms.EndPath(process.out)
"""


def test_a_dictionary_describes_structs_and_classes_that_derive_from_a_collection(launcher, tmp_path):
    if not tools.find("root"):
        pytest.skip("ROOT is not installed")
    area = write_files(tmp_path / "area", FORMATS)
    assert "warning" not in launcher("--area", area, "build").stderr
    launcher("--area", area, "run", "-c", JOB.format(name="FIRST", source='cms.Source("EmptySource")'))
    source = 'cms.Source("PoolSource", fileNames=cms.untracked.vstring("FIRST.root"))'
    assert launcher("--area", area, "run", "-c", JOB.format(name="SECOND", source=source)).stdout == "3 4 5 6\n"


def test_what_is_absent_says_what_to_write(tmp_path):
    (tmp_path / "unit.cc").write_text("""
        #include "DataFormats/Portable/interface/PortableCollection.h"
        #include "DataFormats/Portable/interface/PortableObject.h"
        #include "HeterogeneousCore/AlpakaInterface/interface/HostOnlyTask.h"
        #include "HeterogeneousCore/Portable/interface/RowOf.h"
        GENERATE_SOA_LAYOUT(Layout, SOA_COLUMN(int, x), SOA_SCALAR(int, n))
        GENERATE_SOA_VIEW(Joined, anything)
        auto const order = sizeof(PortableCollection<Layout<>, alpaka::DevCpu>);
        auto const multi = sizeof(PortableHostCollection2<Layout<>, Layout<>>);
        void join(Layout<>::View view) { view.records(); }
        septum::RowOf<Layout<>>* row;
        auto const object = sizeof(PortableDeviceObject<alpaka::DevCpu, int>);
        ALPAKA_STATIC_ACC_MEM_GLOBAL alpaka::DevGlobal<TAcc, int> global;
    """)
    compiler = [tools.host_toolchain().cxx, "-std=c++20", f"-I{ROOT}", f"-I{ROOT / BUILD}/include", "-fsyntax-only"]
    errors = run_checked([*compiler, "unit.cc"], tmp_path, None, 1).stderr
    for message in (
        "Septum has no views over several layouts",
        "The device now comes first",
        "Septum has no multi-collections",
        "Septum has no records()",
        "A layout is a table only if",
        "In Septum the struct comes first",
        "Septum does not have alpaka's global device variables",
    ):
        assert f"assertion failed: {message}" in errors
    assert "Septum does not have this header" in errors
