// Walks a Character with a Walker component by its animation's root motion, and keeps a camera behind it.

const CAMERA_DISTANCE = 4.0;
const HINT_SECONDS = 12.0;

fn start() {
    // Saving this file runs `start` again, and the game should carry on.
    if "home" in this {
        return;
    }
    this.home = this.entity.position;
    this.tilt = -12.0;
    this.height = this.home.y;
    this.distance = global::CAMERA_DISTANCE;
    let hint = this.entity.get("Walker.hint");
    this.hint = if hint != () { spawn_prefab(hint, this.home) };
}

fn update(seconds) {
    let hero = this.entity;
    let walker = hero.get("Walker");
    this.steer(hero, walker, seconds);
    if hero.position.y < this.home.y - 30.0 && cast_ray(hero.position, vec3(0, -1, 0), 1000, hero) == () {
        hero.position = this.home;
        this.height = this.home.y;
    }
    if walker.camera != () {
        this.follow(walker.camera, hero, seconds);
    }
    if "land" in hero.events || ("footstep" in hero.events && held("run")) {
        hero.fire();
    }
    if this.hint != () && time() > global::HINT_SECONDS {
        this.hint.destroy();
    }
}

fn steer(hero, walker, seconds) {
    hero.rotation.y -= axis("turn");
    // Two keys are no faster than one, and a stick that is pushed half way gives half the pace.
    let wish = vec3(axis("right"), 0, axis("forward"));
    let pace = wish / max(wish.length(), 1.0) * if held("run") { 4.0 } else { 2.0 };
    hero.set_parameter("forward", pace.z);
    hero.set_parameter("right", pace.x);
    hero.set_parameter("wave", pressed("use"));

    // A jump keeps the stride that it began with.
    if hero.on_ground && hero.state != "Jump" {
        hero.walk(hero.root_motion.rotated(hero.rotation) / seconds);
        if pressed("jump") && hero.jump(walker.jump_height) {
            hero.set_parameter("jump", true);
        }
    }
}

// The camera eases over stairs. It comes nearer at once when something is in the way, and backs off slowly.
fn follow(camera, hero, seconds) {
    this.tilt = clamp(this.tilt - axis("tilt"), -70, 30);
    this.height += (hero.position.y - this.height) * 10.0 * seconds;
    camera.rotation = vec3(this.tilt, hero.rotation.y + 180.0, 0);
    let head = vec3(hero.position.x, this.height + 1.55, hero.position.z);
    let back = vec3(0, 0, 1).rotated(camera.rotation);
    let wall = cast_ray(head, back, global::CAMERA_DISTANCE + 0.2, hero);
    let room = if wall == () { global::CAMERA_DISTANCE } else { max(wall.distance - 0.2, 0.0) };
    this.distance = min(room, this.distance + 4.0 * seconds);
    // Close up, it rises to look over the head.
    camera.position = head + back * this.distance + vec3(0, clamp(1.5 - this.distance, 0, 1) * 0.55, 0);
}
