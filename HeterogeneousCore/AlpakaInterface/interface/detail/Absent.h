#error "Septum does not have this header of AlpakaInterface. docs/alpaka.md lists what is absent, and what to use."
