<?xml version="1.0"?>
<robot name="arm">
  <link name="base">
    <collision>
      <origin xyz="0 0 0.15"/>
      <geometry><cylinder radius="0.12" length="0.3"/></geometry>
    </collision>
  </link>
  <link name="upper">
    <collision>
      <origin xyz="0 0 0.2" rpy="0 0 0.3"/>
      <geometry><box size="0.08 0.08 0.4"/></geometry>
    </collision>
  </link>
  <link name="hand">
    <collision>
      <origin xyz="0 0 0.35" rpy="0.1 0.2 0.3"/>
      <geometry><mesh filename="turned.gltf" scale="0.001 0.001 0.001"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.35"/>
      <geometry><sphere radius="0.06"/></geometry>
    </collision>
  </link>
  <joint name="shoulder" type="continuous">
    <parent link="base"/>
    <child link="upper"/>
    <origin xyz="0 0 0.3" rpy="0.05 0 0"/>
    <axis xyz="0 0 1"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper"/>
    <child link="hand"/>
    <origin xyz="0 0 0.4"/>
    <axis xyz="0 1 0"/>
    <limit lower="-3" upper="3" effort="10" velocity="1"/>
  </joint>
</robot>
