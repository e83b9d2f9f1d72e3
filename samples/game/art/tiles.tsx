<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="8" tileheight="8" tilecount="16" columns="8">
 <image source="tiles.png" width="64" height="16"/>
 <tile id="2">
  <animation>
   <frame tileid="1" duration="600"/>
   <frame tileid="2" duration="200"/>
  </animation>
 </tile>
 <tile id="6" type="solid"/>
 <tile id="7" type="solid"/>
 <tile id="8" type="solid"/>
 <tile id="9" type="water">
  <animation>
   <frame tileid="9" duration="300"/>
   <frame tileid="10" duration="300"/>
  </animation>
 </tile>
 <tile id="11" type="water"/>
 <tile id="13" type="goal">
  <animation>
   <frame tileid="13" duration="200"/>
   <frame tileid="14" duration="200"/>
  </animation>
 </tile>
 <tile id="15" type="goal"/>
</tileset>
