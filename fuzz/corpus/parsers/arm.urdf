<?xml version="1.0"?>
<robot name="arm"><link name="a"><collision><origin xyz="0 0 1" rpy="0 1.5 0"/><geometry><cylinder radius="0.1" length="1"/></geometry></collision></link>
<link name="b"><collision><geometry><mesh filename="package://arm/b.stl" scale="1 1 1"/></geometry></collision></link>
<joint name="j" type="revolute"><parent link="a"/><child link="b"/><axis xyz="0 0 1"/><limit lower="-1" upper="1" effort="1" velocity="1"/><mimic joint="j"/></joint>
<disable_collisions link1="a" link2="b"/></robot>
