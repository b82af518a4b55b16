// Only a warning, since plugins include far more than they use. One that does use the header then fails to compile.
#pragma GCC warning "This CMSSW header is not supported by Septum, and declares nothing: see docs/compatibility.md."
