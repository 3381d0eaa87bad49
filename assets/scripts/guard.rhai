// Walks a Character round the stops of its Patrol, by the navigation mesh of the agent "guard".

const TURN_SPEED = 360.0;
const NEAR = 0.1;
// The way is found again this often, in case the guard has been pushed off it or the level has been edited.
const RETHINK_SECONDS = 2.0;

fn start() {
    // Saving this file runs `start` again, and the patrol should carry on.
    if "stops" in this {
        return;
    }
    let guard = this.entity;
    // A Patrol's stops are in the entity's own space, and so would walk along with it.
    this.stops = [];
    for stop in guard.get("Patrol.stops") {
        this.stops.push(guard.to_world(stop));
    }
    this.stop = 0;
    this.corners = [];
    this.think_at = 0.0;
}

fn update(seconds) {
    let guard = this.entity;
    let patrol = guard.get("Patrol");
    if time() >= this.think_at && !this.stops.is_empty() {
        this.think(guard);
    }
    let way = this.way_to_corner(guard, patrol);
    guard.walk(way * patrol.speed);
    guard.set_parameter("forward", way.length() * patrol.speed);
    if way.length() > 0.0 {
        // He faces +Z.
        let turn = atan(way.x, way.z).to_degrees() - guard.rotation.y;
        turn -= 360.0 * round(turn / 360.0);
        let most = global::TURN_SPEED * seconds;
        guard.rotation.y += clamp(turn, -most, most);
    }
}

// A stop that there is no way to is passed over.
fn think(guard) {
    let path = find_path(guard.position, this.stops[this.stop], "guard");
    this.think_at = time() + global::RETHINK_SECONDS;
    if path == () {
        this.corners = [];
        this.stop = (this.stop + 1) % this.stops.len();
    } else {
        this.corners = path.extract(1);
    }
}

// The direction of the path's next corner, or no length at all while he waits at a stop.
fn way_to_corner(guard, patrol) {
    while !this.corners.is_empty() {
        let way = this.corners[0] - guard.position;
        way.y = 0;
        if way.length() > global::NEAR {
            return way.normalized();
        }
        this.corners.shift();
        if this.corners.is_empty() {
            this.stop = (this.stop + 1) % this.stops.len();
            this.think_at = time() + patrol.pause;
        }
    }
    vec3(0, 0, 0)
}
