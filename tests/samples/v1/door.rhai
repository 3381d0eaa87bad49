fn update(seconds) {
    this.entity.rotation.y += seconds;
}
