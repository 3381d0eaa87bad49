// Moves an entity with a Walker component by its animation's root motion, and keeps a camera behind it.

const GRAVITY = 9.8;
const HIGHEST_STEP = 0.35;
const CAMERA_DISTANCE = 3.5;

fn start() {
    this.home = this.entity.position;
    this.tilt = -15.0;
    this.rise = 0.0;
    this.stride = vec3(0, 0, 0);
    this.is_grounded = true;
}

fn update(seconds) {
    let hero = this.entity;
    let walker = hero.get("Walker");

    hero.rotation.y -= axis("turn");
    this.tilt = clamp(this.tilt - axis("tilt"), -70, 30);
    let pace = if held("run") { 4.0 } else { 2.0 };
    hero.set_parameter("forward", axis("forward") * pace);
    hero.set_parameter("right", axis("right") * pace);
    hero.set_parameter("wave", pressed("use"));

    // A jump keeps the stride that it began with.
    if this.is_grounded && hero.state != "Jump" {
        this.stride = hero.root_motion.rotated(hero.rotation);
        if pressed("jump") {
            hero.set_parameter("jump", true);
            this.rise = walker.jump;
        }
    }
    let foot = out_of_walls(hero, hero.position + this.stride, walker.radius);

    this.rise -= global::GRAVITY * seconds;
    foot.y += this.rise * seconds;
    let step = global::HIGHEST_STEP;
    let reach = if this.is_grounded { step * 2.0 } else { step };
    let ground = cast_ray(foot + vec3(0, step, 0), vec3(0, -1, 0), reach, hero);
    this.is_grounded = ground != () && this.rise <= 0.0;
    if this.is_grounded {
        foot.y = ground.point.y;
        this.rise = 0.0;
    } else if foot.y < -20.0 {
        foot = this.home;
        this.rise = 0.0;
    }
    hero.position = foot;

    if walker.camera != () {
        follow(walker.camera, hero, this.tilt);
    }
}

// Only above the height of a step, so that stairs can be climbed.
fn out_of_walls(hero, foot, radius) {
    for height in [global::HIGHEST_STEP + radius, 1.3] {
        for touch in overlap_sphere(foot + vec3(0, height, 0), radius, hero) {
            foot += vec3(touch.normal.x, 0, touch.normal.z) * touch.depth;
        }
    }
    foot
}

// The camera comes nearer when something is in the way.
fn follow(camera, hero, tilt) {
    camera.rotation = vec3(tilt, hero.rotation.y + 180.0, 0);
    let head = hero.position + vec3(0, 1.5, 0);
    let back = vec3(0, 0, 1).rotated(camera.rotation);
    let wall = cast_ray(head, back, global::CAMERA_DISTANCE, hero);
    camera.position = head + back * if wall == () { global::CAMERA_DISTANCE } else { wall.distance * 0.9 };
}
