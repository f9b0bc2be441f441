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
      <origin xyz="0 0 0.25"/>
      <geometry><box size="0.08 0.08 0.5"/></geometry>
    </collision>
  </link>
  <link name="lower">
    <collision>
      <origin xyz="0 0 0.2"/>
      <geometry><box size="0.06 0.06 0.4"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.45"/>
      <geometry><sphere radius="0.06"/></geometry>
    </collision>
  </link>
  <joint name="shoulder" type="revolute">
    <parent link="base"/>
    <child link="upper"/>
    <origin xyz="0 0 0.35"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="10" velocity="1"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper"/>
    <child link="lower"/>
    <origin xyz="0 0 0.5"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.5" upper="2.5" effort="10" velocity="1"/>
  </joint>
</robot>
