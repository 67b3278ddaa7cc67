package score

var GoodBeam = (*Search).goodBeam
