// Moves an entity with a Walker component by its animation's root motion, and keeps a camera behind it.

const GRAVITY = 9.8;
const FASTEST_FALL = 15.0;
const HIGHEST_STEP = 0.35;
const HEIGHT = 1.7;
const CAMERA_DISTANCE = 4.0;
const HINT_SECONDS = 12.0;

fn start() {
    // Saving this file runs `start` again, and the game should carry on.
    if "home" in this {
        return;
    }
    this.home = this.entity.position;
    this.rise = 0.0;
    this.stride = vec3(0, 0, 0);
    this.is_grounded = true;
    this.tilt = -12.0;
    this.height = this.home.y;
    this.distance = global::CAMERA_DISTANCE;
    let hint = this.entity.get("Walker.hint");
    this.hint = if hint != () { spawn_prefab(hint, this.home) };
}

fn update(seconds) {
    let hero = this.entity;
    let walker = hero.get("Walker");
    this.steer(hero, walker);
    hero.position = this.fall(hero, out_of_walls(hero, hero.position + this.stride, walker.radius), seconds);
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

fn steer(hero, walker) {
    hero.rotation.y -= axis("turn");
    let pace = vec3(axis("right"), 0, axis("forward")).normalized() * if held("run") { 4.0 } else { 2.0 };
    hero.set_parameter("forward", pace.z);
    hero.set_parameter("right", pace.x);
    hero.set_parameter("wave", pressed("use"));

    // A jump keeps the stride that it began with.
    if this.is_grounded && hero.state != "Jump" {
        this.stride = hero.root_motion.rotated(hero.rotation);
        if pressed("jump") {
            hero.set_parameter("jump", true);
            this.rise = walker.jump;
        }
    }
}

// Only above the height of a step, so that stairs can be climbed.
fn out_of_walls(hero, foot, radius) {
    for height in [global::HIGHEST_STEP + radius, 1.0, global::HEIGHT - radius] {
        let touches = overlap_sphere(foot + vec3(0, height, 0), radius, hero);
        if !touches.is_empty() {
            foot += vec3(touches[0].normal.x, 0, touches[0].normal.z) * touches[0].depth;
        }
    }
    foot
}

fn fall(hero, foot, seconds) {
    let up = vec3(0, 1, 0);
    let step = global::HIGHEST_STEP;
    this.rise = max(this.rise - global::GRAVITY * seconds, -global::FASTEST_FALL);
    if this.rise > 0.0 && cast_ray(foot + up * step, up, global::HEIGHT - step, hero) != () {
        this.rise = 0.0;
    }
    foot.y += this.rise * seconds;

    // Several rays, so that a foot bridges the cracks in the paving. On the ground they reach a step down too.
    let reach = if this.is_grounded { step * 2.0 } else { step };
    let heights = [];
    for toe in [vec3(0.1, step, 0.04), vec3(-0.1, step, -0.04), vec3(-0.04, step, 0.1), vec3(0.04, step, -0.1)] {
        let ground = cast_ray(foot + toe, -up, reach, hero);
        if ground != () {
            heights.push(ground.point.y);
        }
    }
    this.is_grounded = this.rise <= 0.0 && !heights.is_empty();
    if this.is_grounded {
        heights.sort();
        foot.y = heights[-1];
        this.rise = 0.0;
    } else if foot.y < this.home.y - 30.0 && cast_ray(foot, -up, 1000, hero) == () {
        foot = this.home;
        this.height = foot.y;
        this.rise = 0.0;
    }
    foot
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
