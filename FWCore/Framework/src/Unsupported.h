#error "This CMSSW header is not supported by Septum; docs/compatibility.md lists what is."
