package tracefile

import "github.com/parquet-go/parquet-go"

// Column is one of the table's. Any may hold nulls.
type Column struct {
	Name string
	kind parquet.Kind
}

// Columns lists the table's columns, in order. docs/traces.md gives their meanings.
var Columns []Column

// column is a place in Columns.
type column int

func define(name string, kind parquet.Kind) column {
	Columns = append(Columns, Column{name, kind})
	return column(len(Columns) - 1)
}

func textColumn(name string) column  { return define(name, parquet.ByteArray) }
func floatColumn(name string) column { return define(name, parquet.Double) }
func intColumn(name string) column   { return define(name, parquet.Int64) }
func boolColumn(name string) column  { return define(name, parquet.Boolean) }

func vectorColumns(prefix, unit string) [3]column {
	return [3]column{floatColumn(prefix + "x_" + unit), floatColumn(prefix + "y_" + unit), floatColumn(prefix + "z_" + unit)}
}

var (
	colRecord   = textColumn("record")
	colTime     = floatColumn("time_s")
	colDuration = floatColumn("duration_s")
	colDrone    = textColumn("drone")
	colObject   = textColumn("object")
	colRoute    = textColumn("route")
	colBeam     = intColumn("beam")
	colLevel    = intColumn("beam_level")
	colCause    = textColumn("cause")
	colShadowed = boolColumn("shadowed")
	colPosition = vectorColumns("", "m")
	colVelocity = vectorColumns("v", "mps")

	colSNR       = floatColumn("snr_db")
	colBestSNR   = floatColumn("best_snr_db")
	colBestRoute = textColumn("best_route")
	colMeanSNR   = floatColumn("mean_snr_db")
	colMeanSINR  = floatColumn("mean_sinr_db")
	colDelivered = floatColumn("delivered_bits")
	colOffered   = floatColumn("offered_bits")
	colDropped   = floatColumn("dropped_bits")
	colQueue     = floatColumn("queue_bits")

	colFrom       = textColumn("from_route")
	colFromBeam   = intColumn("from_beam")
	colChanged    = boolColumn("changed")
	colOrdered    = intColumn("probes_ordered")
	colHeard      = intColumn("probes_heard")
	colReading    = floatColumn("reading_db")
	colReported   = vectorColumns("reported_", "m")
	colReportAge  = floatColumn("report_age_s")
	colPattern    = intColumn("pattern")
	colBits       = floatColumn("bits")
	colLatency    = floatColumn("latency_s")
	colMaxLatency = floatColumn("max_latency_s")
	colPropulsion = floatColumn("propulsion_w")

	colAirtime          = floatColumn("airtime_s")
	colOverhead         = floatColumn("overhead_s")
	colBeamSpans        = floatColumn("beam_coherence_times")
	colChannelSpans     = floatColumn("channel_coherence_times")
	colReconfigurations = intColumn("reconfigurations")
	colEvaluations      = intColumn("evaluations")
	colDecisions        = intColumn("decisions")
	colDecisionLatency  = floatColumn("decisions_s")
	colPrecodings       = intColumn("precodings")
	colPrecodingLatency = floatColumn("precodings_s")
	colBestBeams        = intColumn("best_beams")
	colOtherBeams       = intColumn("other_beams")
	colEnergy           = [...]column{
		floatColumn("amplifiers_j"), floatColumn("chains_j"), floatColumn("shifters_j"),
		floatColumn("diodes_j"), floatColumn("controllers_j"), floatColumn("terminal_j"),
	}

	colExactTime     = intColumn("time_ps")
	colExactDuration = intColumn("duration_ps")

	// Format 1 ends here. Columns are only ever added at the end, and are null in a trace that lacks them.
	firstColumns = int(colExactDuration) + 1

	colFacing      = [3]column{floatColumn("facing_x"), floatColumn("facing_y"), floatColumn("facing_z")}
	colBattery     = floatColumn("battery_fraction")
	colSeparation  = floatColumn("separation_m")
	colBlocks      = intColumn("blocks")
	colBlockErrors = intColumn("block_errors")

	colFlow       = textColumn("flow")
	colFrames     = floatColumn("frames")
	colLate       = floatColumn("late_frames")
	colStall      = floatColumn("stall_s")
	colGoodput    = floatColumn("goodput_bits")
	colWindow     = floatColumn("cwnd_segments")
	colRoundTrip  = floatColumn("srtt_s")
	colTimeouts   = floatColumn("timeouts")
	colRecoveries = floatColumn("fast_recoveries")
	colOutages    = floatColumn("outages")
	colRecovering = floatColumn("recovering_s")
)
