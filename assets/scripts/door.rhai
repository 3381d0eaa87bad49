// Swings an entity with a Door component open while a Walker is in its trigger.

fn start() {
    if !("shut" in this) {
        this.shut = this.entity.rotation.y;
    }
}

fn is_inside(trigger, point) {
    let at = trigger.to_local(point);
    let half = trigger.get("Trigger.size") / 2;
    abs(at.x) < half.x && abs(at.y) < half.y && abs(at.z) < half.z
}

fn update(seconds) {
    let leaf = this.entity;
    let door = leaf.get("Door");
    let wanted = this.shut;
    for walker in find_all("Walker") {
        if door.trigger != () && is_inside(door.trigger, walker.position) {
            wanted = this.shut + door.swing;
        }
    }
    let most = door.speed * seconds;
    leaf.rotation.y += clamp(wanted - leaf.rotation.y, -most, most);
}
