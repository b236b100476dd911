extends SceneTree
## Plays each job of jobs.json in its exported level, and prints where the player is after each tick.


func _initialize() -> void:
	_play.call_deferred()


func _play() -> void:
	var jobs: Array = JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json"))
	for job: Dictionary in jobs:
		await process_frame
		var folder: String = job.folder
		var level := (load("res://%s/level.tscn" % folder) as PackedScene).instantiate()
		root.add_child(level)
		var player := level.find_child("Player*") as Node2D
		for held: Array in job.keys:
			for action in InputMap.get_actions():
				if action not in held:
					Input.action_release(action)
				elif not Input.is_action_pressed(action):
					Input.action_press(action)
			await process_frame
			print("AT %s %f %f" % [folder, player.position.x, player.position.y])
		level.free()
	quit()
