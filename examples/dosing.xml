<?xml version="1.0" encoding="UTF-8"?>
<!-- A tablet every 12 hours, which takes half an hour to dissolve. A dose is left out while the
     level in the blood is above a limit. Amounts are in mg, and the volume in litres. -->
<sbml xmlns="http://www.sbml.org/sbml/level3/version2/core" level="3" version="2">
  <model id="dosing">
    <listOfCompartments>
      <compartment id="body" spatialDimensions="3" size="40" constant="true"/>
    </listOfCompartments>
    <listOfSpecies>
      <species id="gut" compartment="body" initialAmount="0" hasOnlySubstanceUnits="true"
               boundaryCondition="false" constant="false"/>
      <species id="blood" compartment="body" initialConcentration="0" hasOnlySubstanceUnits="false"
               boundaryCondition="false" constant="false"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="dose" value="200" constant="true"/>
      <parameter id="limit" value="5" constant="true"/>
      <parameter id="uptake" value="1.2" constant="true"/>
      <parameter id="clearance" value="2" constant="true"/>
    </listOfParameters>
    <listOfReactions>
      <reaction id="absorption" reversible="false">
        <listOfReactants>
          <speciesReference species="gut" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <listOfProducts>
          <speciesReference species="blood" stoichiometry="1" constant="true"/>
        </listOfProducts>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><times/><ci>uptake</ci><ci>gut</ci></apply>
          </math>
        </kineticLaw>
      </reaction>
      <reaction id="elimination" reversible="false">
        <listOfReactants>
          <speciesReference species="blood" stoichiometry="1" constant="true"/>
        </listOfReactants>
        <kineticLaw>
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><times/><ci>clearance</ci><ci>blood</ci></apply>
          </math>
        </kineticLaw>
      </reaction>
    </listOfReactions>
    <listOfEvents>
      <event id="tablet" useValuesFromTriggerTime="false">
        <trigger initialValue="false" persistent="true">
          <math xmlns="http://www.w3.org/1998/Math/MathML">
            <apply><and/>
              <apply><eq/>
                <apply><rem/>
                  <csymbol definitionURL="http://www.sbml.org/sbml/symbols/time">time</csymbol>
                  <cn>12</cn>
                </apply>
                <cn>0</cn>
              </apply>
              <apply><leq/><ci>blood</ci><ci>limit</ci></apply>
            </apply>
          </math>
        </trigger>
        <delay>
          <math xmlns="http://www.w3.org/1998/Math/MathML"><cn>0.5</cn></math>
        </delay>
        <listOfEventAssignments>
          <eventAssignment variable="gut">
            <math xmlns="http://www.w3.org/1998/Math/MathML">
              <apply><plus/><ci>gut</ci><ci>dose</ci></apply>
            </math>
          </eventAssignment>
        </listOfEventAssignments>
      </event>
    </listOfEvents>
  </model>
</sbml>
