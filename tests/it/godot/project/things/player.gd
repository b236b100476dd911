extends CharacterBody2D

const SPEED = 110.0 # A secret remark
const JUMP_VELOCITY: float = -360.0

@export_range(0, 2000) var acceleration := 500.0


func _physics_process(delta: float) -> void:
	velocity += get_gravity() * delta
	velocity.x = move_toward(velocity.x, Input.get_axis("ui_left", "ui_right") * SPEED, acceleration * delta)
	if is_on_floor() and Input.is_action_just_pressed("ui_accept"):
		velocity.y = JUMP_VELOCITY
	move_and_slide()
