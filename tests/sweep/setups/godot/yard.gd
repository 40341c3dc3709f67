# Shadows, a sky, effects that read earlier passes, particles and text.
extends Spatial

var carousel = Spatial.new()

func solid(mesh, place, colour):
	var instance = MeshInstance.new()
	instance.mesh = mesh
	instance.translation = place
	instance.material_override = SpatialMaterial.new()
	instance.material_override.albedo_color = colour
	return instance

func camera():
	var eye = Camera.new()
	eye.translation = Vector3(0, 3, 7)
	eye.rotation_degrees.x = -20
	eye.environment = Environment.new()
	eye.environment.background_mode = Environment.BG_SKY
	eye.environment.background_sky = ProceduralSky.new()
	eye.environment.background_sky.radiance_size = Sky.RADIANCE_SIZE_32
	eye.environment.glow_enabled = true
	eye.environment.ssao_enabled = true
	return eye

func _ready():
	var sun = DirectionalLight.new()
	sun.rotation_degrees = Vector3(-50, 30, 0)
	sun.shadow_enabled = true
	var ground = PlaneMesh.new()
	ground.size = Vector2(16, 16)
	var sparks = Particles.new()
	sparks.process_material = ParticlesMaterial.new()
	sparks.draw_pass_1 = PrismMesh.new()
	sparks.translation.y = 4
	var caption = Label.new()
	caption.text = "A yard"
	carousel.add_child(solid(CylinderMesh.new(), Vector3(2, 1, 0), Color.orange))
	carousel.add_child(solid(CapsuleMesh.new(), Vector3(-2, 1, 0), Color.teal))
	for node in [camera(), sun, sparks, caption, carousel, solid(ground, Vector3(), Color.tan)]:
		add_child(node)

func _process(seconds):
	carousel.rotate_y(seconds)
