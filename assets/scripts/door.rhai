// Swings an entity with a Door component open while a Character is in its trigger.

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
    for character in find_all("Character") {
        if door.trigger != () && is_inside(door.trigger, character.position) {
            wanted = this.shut + door.swing;
        }
    }
    let most = door.speed * seconds;
    leaf.rotation.y += clamp(wanted - leaf.rotation.y, -most, most);
}
