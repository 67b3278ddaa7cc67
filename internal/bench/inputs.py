"""Write a made-up input of any size, in each format that skybeam reads.

python inputs.py COUNT FILE [SOURCE]

The file's name picks the writer. COUNT is of points, buildings, rays or channels.
"""

import gzip
import io
import json
import math
import struct
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

LAT, LON, METRE = 47.0, 8.0, 1 / 111_200  # a metre north, in degrees
Corners = list[tuple[float, float]]


def degrees(x: float, y: float) -> tuple[float, float]:
    return round(LAT + y * METRE, 7), round(LON + x * METRE / math.cos(math.radians(LAT)), 7)


class Fix(NamedTuple):
    us: int
    x: float
    y: float
    z: float
    lat: float
    lon: float

    def date(self, separator: str = "T") -> str:
        return (datetime(2024, 1, 1) + timedelta(microseconds=self.us)).isoformat(separator, "milliseconds")

    def e7(self) -> tuple[int, int]:
        return round(self.lat * 1e7), round(self.lon * 1e7)


def fixes(count: int, step: float = 0.1) -> Iterator[Fix]:
    """Fly figures of eight over downtown's blocks."""
    for i in range(count):
        t = i * step
        x, y, z = 90 + 30 * math.sin(t / 4), 45 * math.sin(t / 8.1), 50 + 8 * math.sin(t / 19)
        yield Fix(round(1e6 * (t + 1)), round(x, 3), round(y, 3), round(z, 3), *degrees(x, y))


def lines(head: str, rows: Iterable[str], tail: str = "") -> bytes:
    return "\n".join([head, *rows, tail]).lstrip().encode()


def table(count: int) -> bytes:
    return lines("time_s,lat,lon,alt_agl", (f"{f.us / 1e6},{f.lat},{f.lon},{f.z}" for f in fixes(count)))


def dated_table(count: int) -> bytes:
    return lines("datetime,x,y,z", (f"{f.date(' ')},{f.x},{f.y},{f.z}" for f in fixes(count)))


def poses(count: int) -> bytes:
    rows = (f"{1.7e9 + f.us / 1e6:.3f} {f.x} {f.y} {f.z} 0 0 0 1" for f in fixes(count))
    return lines("# timestamp tx ty tz qx qy qz qw", rows)


def gpx(count: int) -> bytes:
    point = '<trkpt lat="{0.lat}" lon="{0.lon}"><ele>{0.z}</ele><time>{1}Z</time></trkpt>'
    return lines("<gpx><trk><trkseg>", (point.format(f, f.date()) for f in fixes(count)), "</trkseg></trk></gpx>")


def kml(count: int) -> bytes:
    head = '<kml xmlns:gx="http://www.google.com/kml/ext/2.2"><Placemark><gx:Track>'
    rows = (f"<when>{f.date()}Z</when><gx:coord>{f.lon} {f.lat} {f.z}</gx:coord>" for f in fixes(count))
    return lines(head + "<altitudeMode>relativeToGround</altitudeMode>", rows, "</gx:Track></Placemark></kml>")


def kmz(count: int) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("doc.kml", kml(count))
    return out.getvalue()


def subtitles(count: int) -> bytes:
    def caption(i: int, f: Fix) -> str:
        clock = f.date()[11:].replace(".", ",")
        place = f"[latitude: {f.lat}] [longitude: {f.lon}] [rel_alt: {f.z} abs_alt: {400 + f.z:.3f}]"
        return f"{i}\n{clock} --> {clock}\n{f.date(' ')}\n{place}\n"

    return lines("", (caption(i, f) for i, f in enumerate(fixes(count), 1)))


def sumo(count: int) -> bytes:
    step = '<timestep time="{1}"><vehicle id="u" x="{0.x}" y="{0.y}" z="{0.z}"/></timestep>'
    return lines("<fcd-export>", (step.format(f, f.us / 1e6) for f in fixes(count)), "</fcd-export>")


def ns2(count: int) -> bytes:
    head = "$node_(0) set X_ 90\n$node_(0) set Y_ 0\n$node_(0) set Z_ 50"
    return lines(head, (f'$ns_ at {f.us / 1e6} "$node_(0) setdest {f.x} {f.y} 10"' for f in fixes(count, 1)))


def waypoints(count: int) -> bytes:
    rows = (f"{i}\t0\t3\t16\t0\t0\t0\t0\t{f.lat}\t{f.lon}\t{f.z}\t1" for i, f in enumerate(fixes(count, 2), 1))
    return lines(f"QGC WPL 110\n0\t0\t0\t16\t0\t0\t0\t0\t{LAT}\t{LON}\t400\t1", rows)


def plan(count: int) -> bytes:
    item = {"type": "SimpleItem", "command": 16, "frame": 3}
    items = [item | {"params": [0, 0, 0, None, f.lat, f.lon, f.z]} for f in fixes(count, 2)]
    mission = {"hoverSpeed": 5, "vehicleType": 2, "plannedHomePosition": [LAT, LON, 400], "items": items}
    return json.dumps({"fileType": "Plan", "mission": mission}).encode()


def litchi(count: int) -> bytes:
    head = "latitude,longitude,altitude(m),heading(deg),curvesize(m),rotationdir,gimbalmode,altitudemode,speed(m/s)"
    return lines(head, (f"{f.lat},{f.lon},{f.z},0,0,0,0,0,10" for f in fixes(count, 2)))


def ulog(count: int) -> bytes:
    def message(kind: bytes, body: bytes) -> bytes:
        return struct.pack("<Hc", len(body), kind) + body

    topic = b"vehicle_global_position"
    head = message(b"F", topic + b":uint64_t timestamp;double lat;double lon;float alt;")
    head += message(b"A", b"\0\1\0" + topic)
    rows = (message(b"D", struct.pack("<HQddf", 1, f.us, f.lat, f.lon, 400 + f.z)) for f in fixes(count))
    return b"ULog\x01\x12\x35\x01" + bytes(8) + head + b"".join(rows)


DATAFLASH = [
    (128, 89, "FMT", "BBnNZ", "Type,Length,Name,Format,Columns"),
    (1, 27, "POS", "QLLff", "TimeUS,Lat,Lng,Alt,RelHomeAlt"),
]


def dataflash(count: int) -> bytes:
    head = [struct.pack("<BBB4s16s64s", 128, kind, size, *map(str.encode, texts)) for kind, size, *texts in DATAFLASH]
    rows = [struct.pack("<BQiiff", 1, f.us, *f.e7(), 400 + f.z, f.z) for f in fixes(count)]
    return b"".join(b"\xa3\x95" + record for record in head + rows)


def dataflash_text(count: int) -> bytes:
    head = "\n".join("FMT, " + ", ".join(map(str, fields)) for fields in DATAFLASH)
    return lines(head, (f"POS, {f.us}, {f.lat}, {f.lon}, {400 + f.z:.3f}, {f.z}" for f in fixes(count)))


def telemetry(count: int) -> bytes:
    def packet(f: Fix) -> bytes:
        """Return GLOBAL_POSITION_INT in MAVLink 1, after the time at which it was heard."""
        body = struct.pack("<5BI4i8x", 28, 0, 1, 1, 33, f.us // 1000, *f.e7(), 0, round(1000 * f.z))
        check = 0xFFFF
        for byte in (*body, 104):
            low = (byte ^ check) & 0xFF
            low = (low ^ low << 4) & 0xFF
            check = check >> 8 ^ low << 8 ^ low << 3 ^ low >> 4
        return struct.pack(">QB", 1_700_000_000_000_000 + f.us, 0xFE) + body + struct.pack("<H", check)

    return b"".join(map(packet, fixes(count)))


def measured_beams(count: int) -> bytes:
    def sample(i: int, f: Fix) -> str:
        return f"{i // 100},{i % 100},{f.x},{f.y},{f.z},{round(32 + 31 * f.y / math.hypot(f.x, f.y))}"

    return lines("flight,step,x,y,z,beam", (sample(i, f) for i, f in enumerate(fixes(count))))


def buildings(count: int) -> Iterator[tuple[Corners, int]]:
    """Yield hexagonal footprints on a grid of 30 m, with their heights."""
    side = math.isqrt(count) + 1
    for i in range(count):
        x, y, radius = 30 * (i % side) + 15, 30 * (i // side) + 15, 8 + i * 7 % 5
        turns = (i + k * math.pi / 3 for k in range(6))
        yield [(round(x + radius * math.cos(a), 2), round(y + radius * math.sin(a), 2)) for a in turns], 6 + i * 11 % 30


def geojson(count: int) -> bytes:
    def feature(corners: Corners, height: int) -> dict[str, object]:
        geometry = {"type": "Polygon", "coordinates": [[degrees(*corner)[::-1] for corner in corners + corners[:1]]]}
        return {"type": "Feature", "properties": {"building": "yes", "height": height}, "geometry": geometry}

    return json.dumps({"type": "FeatureCollection", "features": [feature(*b) for b in buildings(count)]}).encode()


def osm_nodes(count: int) -> list[tuple[int, float, float]]:
    corners = (corner for footprint, _ in buildings(count) for corner in footprint)
    return [(i, *degrees(*corner)) for i, corner in enumerate(corners, 1)]


def osm_ways(count: int) -> list[tuple[int, list[int]]]:
    return [(i + 1, [6 * i + 1 + k % 6 for k in range(7)]) for i in range(count)]


def osm_xml(count: int) -> bytes:
    nodes = [f'<node id="{i}" lat="{lat}" lon="{lon}"/>' for i, lat, lon in osm_nodes(count)]
    way, corner = '<way id="{}">{}<tag k="building" v="yes"/></way>', '<nd ref="{}"/>'
    ways = [way.format(i, "".join(map(corner.format, refs))) for i, refs in osm_ways(count)]
    return lines('<osm version="0.6">', nodes + ways, "</osm>")


def overpass(count: int) -> bytes:
    nodes = [{"type": "node", "id": i, "lat": lat, "lon": lon} for i, lat, lon in osm_nodes(count)]
    ways = [{"type": "way", "id": i, "nodes": refs, "tags": {"building": "yes"}} for i, refs in osm_ways(count)]
    return json.dumps({"version": 0.6, "elements": nodes + ways}).encode()


def osm_pbf(count: int) -> bytes:
    def varint(n: int) -> bytes:
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)

    def field(number: int, value: int | bytes) -> bytes:
        if isinstance(value, int):
            return varint(number << 3) + varint(value)
        return varint(number << 3 | 2) + varint(len(value)) + value

    def differences(number: int, values: Iterable[float], scale: float = 1) -> bytes:
        steps = (b - a for a, b in pairwise([0, *(round(scale * value) for value in values)]))
        return field(number, b"".join(varint(step << 1 ^ step >> 63) for step in steps))

    def block(kind: bytes, data: bytes) -> bytes:
        blob = field(2, len(data)) + field(3, zlib.compress(data))
        head = field(1, kind) + field(3, len(blob))
        return struct.pack(">I", len(head)) + head + blob

    ids, lats, lons = zip(*osm_nodes(count), strict=True)
    dense = field(2, differences(1, ids) + differences(8, lats, 1e7) + differences(9, lons, 1e7))
    tags = field(2, b"\1") + field(3, b"\2")
    ways = b"".join(field(3, field(1, i) + tags + differences(8, refs)) for i, refs in osm_ways(count))
    strings = field(1, field(1, b"") + field(1, b"building") + field(1, b"yes"))
    data = (block(b"OSMData", strings + field(2, group)) for group in (dense, ways))
    return block(b"OSMHeader", field(4, b"DenseNodes")) + b"".join(data)


def scenario_of_buildings(count: int) -> bytes:
    rows = (f"    - {{footprint: {json.dumps(corners)}, height: {height}m}}" for corners, height in buildings(count))
    return lines("extends: downtown\ncity:\n  buildings:", rows)


def scenario_of_drones(count: int) -> bytes:
    drone = "  - {{name: d{0.us}, mobility: {{model: fixed, position: [{0.x}, {0.y}, {0.z}]}}}}"
    return lines("stations: [{name: bs, position: [0, 0, 6]}]\ndrones:", map(drone.format, fixes(count)))


RAYS_AT_A_POINT = 10


def traced_points(count: int) -> Iterator[tuple[Fix, list[list[float]]]]:
    """Yield the rays from downtown's station: gain, delay, and the azimuth and zenith of departure and arrival."""
    for f in fixes(count // RAYS_AT_A_POINT):
        distance = math.hypot(f.x, f.y, f.z - 6)
        gain, delay = -20 * math.log10(4 * math.pi * distance * 200e9 / 299_792_458), distance / 299_792_458
        azimuth, zenith = math.degrees(math.atan2(f.y, f.x)), math.degrees(math.acos((f.z - 6) / distance))
        angles = [[azimuth + 7 * k, zenith + k, azimuth + 180 - 9 * k, 180 - zenith] for k in range(RAYS_AT_A_POINT)]
        yield f, [[gain - 5 * k, delay + 4e-9 * k, *ray] for k, ray in enumerate(angles)]


def ray_table(count: int) -> bytes:
    angles = [f"{end}_{angle}_deg" for end in ("departure", "arrival") for angle in ("azimuth", "zenith")]
    rows = ([f.x, f.y, f.z, *ray] for f, rays in traced_points(count) for ray in rays)
    head = ",".join(["sender,x_m,y_m,z_m,gain_db,delay_s", *angles])
    return lines(head, ("bs," + ",".join(f"{value:.7g}" for value in values) for values in rows))


def ray_parquet(count: int) -> bytes:
    import pandas

    return bytes(pandas.read_csv(io.BytesIO(ray_table(count))).to_parquet())


def insite(count: int) -> bytes:
    def receiver(i: int, f: Fix, rays: list[list[float]]) -> Iterator[str]:
        yield f"{i} {len(rays)}\n{rays[0][0]:.2f} {rays[0][1]:.5E} 0"
        for k, (gain, delay, *angles) in enumerate(rays):
            way = "Tx-R-Rx\n0 0 6\n50 20 10" if k else "Tx-Rx\n0 0 6"
            turned = " ".join(f"{angle:.4f}" for angle in angles[::-1])
            yield f"{k + 1} {min(k, 1)} {gain:.4f} {delay:.5E} {turned}\n{way}\n{f.x} {f.y} {f.z}"

    rows = (text for i, point in enumerate(traced_points(count), 1) for text in receiver(i, *point))
    return lines(f"# Receiver Set: grid\n{count // RAYS_AT_A_POINT}", rows)


def channels(count: int, elements: int = 64, matlab: bool = False) -> bytes:
    """Return Rayleigh channels of four users, as numpy or MATLAB stores them."""
    import numpy as np

    real, imaginary = np.random.default_rng(1).normal(size=(2, count, 4, elements))
    if not matlab:
        out = io.BytesIO()
        np.save(out, real + 1j * imaginary)
        return out.getvalue()

    def element(kind: int, data: bytes) -> bytes:
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    head = element(6, struct.pack("<II", 0x806, 0)) + element(5, struct.pack("<3i", *real.shape)) + element(1, b"H")
    matrix = element(14, head + element(9, real.tobytes("F")) + element(9, imaginary.tobytes("F")))
    return b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + matrix


def tiled(count: int, source: Path) -> bytes:
    """Return a real city's GeoJSON, laid several times side by side."""
    features = json.loads(source.read_bytes())["features"]

    def moved(coordinates: list[object], east: float) -> list[object]:
        if isinstance(coordinates[0], float):
            return [coordinates[0] + east, *coordinates[1:]]
        return [moved(part, east) for part in coordinates if isinstance(part, list)]

    copies = [
        f | {"geometry": f["geometry"] | {"coordinates": moved(f["geometry"]["coordinates"], 0.032 * i)}}
        for i in range(count)
        for f in features
    ]
    return json.dumps({"type": "FeatureCollection", "features": copies}).encode()


FLIGHTS: dict[str, Callable[[int], bytes]] = {
    "table.csv": table,
    "table.csv.gz": lambda count: gzip.compress(table(count), 1),
    "dated.csv": dated_table,
    "poses.tum": poses,
    "track.gpx": gpx,
    "track.kml": kml,
    "track.kmz": kmz,
    "video.srt": subtitles,
    "sumo.xml": sumo,
    "ns2.tcl": ns2,
    "px4.ulg": ulog,
    "ardupilot.bin": dataflash,
    "ardupilot.log": dataflash_text,
    "mavlink.tlog": telemetry,
}
MISSIONS = {"mission.waypoints": waypoints, "mission.plan": plan, "litchi.csv": litchi}
CITIES = {"city.geojson": geojson, "city.osm": osm_xml, "overpass.json": overpass, "city.pbf": osm_pbf}
SCENARIOS = {"buildings.yaml": scenario_of_buildings, "drones.yaml": scenario_of_drones}
RAYS = {"rays.csv": ray_table, "rays.parquet": ray_parquet, "rays.p2m": insite}
OTHERS: dict[str, Callable[[int], bytes]] = {
    "beams.csv": measured_beams,
    "steps.csv": lambda count: lines("snr_db,efficiency", (f"{2 * i - 6},{(i + 1) / 2}" for i in range(count))),
    "channels.npy": channels,
    "channels-of-12.npy": lambda count: channels(count, elements=12),
    "channels.mat": lambda count: channels(count, matlab=True),
}

if __name__ == "__main__":
    wanted, file = int(sys.argv[1]), Path(sys.argv[2])
    writers = {**FLIGHTS, **MISSIONS, **CITIES, **SCENARIOS, **RAYS, **OTHERS}
    file.write_bytes(tiled(wanted, Path(sys.argv[3])) if sys.argv[3:] else writers[file.name](wanted))
