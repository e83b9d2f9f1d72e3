-- LÖVE's main.lua: draws each of plays.lua on a canvas, and prints its pixels in hex.
function love.errorhandler(message)
  print(message)
  os.exit(1)
end

function love.load()
  local input = require("plays")
  love.graphics.setDefaultFilter("nearest", "nearest")
  local atlas = love.filesystem.load(input.module)().load("out/love")
  local canvas = love.graphics.newCanvas(16, 16)
  for _, play in ipairs(input) do
    canvas:renderTo(function()
      love.graphics.clear(0, 0, 0, 0)
      atlas.draw(play.sprite, play.name, play.ms / 1000, input.x, input.y)
    end)
    print("SHOT " .. love.data.encode("string", "hex", canvas:newImageData():getString()))
  end
  love.event.quit()
end
