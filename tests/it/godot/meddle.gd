extends SceneTree
## Does to an exported player what a game's code would, and prints where that leaves it.


func _initialize() -> void:
	var level := (load("res://level.tscn") as PackedScene).instantiate()
	root.add_child(level)
	var player := level.find_child("Player*") as CharacterBody2D
	await process_frame
	Input.action_press(&"move_right")
	await _show_after(30, player)

	Input.action_release(&"move_right")
	player.position = Vector2(50, 700)
	Engine.time_scale = 0.0
	for _frame in 5:
		await process_frame
	Engine.time_scale = 1.0
	await _show_after(40, player)

	Input.action_press(&"jump")
	await process_frame
	Input.action_release(&"jump")
	player.position.y = 780.0
	player.call(&"launch", Vector2(0, -600))
	await _show_after(20, player)
	quit()


func _show_after(frames: int, player: Node2D) -> void:
	for _frame in frames:
		await process_frame
	print("AT ", player.position.round())
