"""ParaView properties, pipeline passes and colours, and nothing else.

ParaView imports these modules at every start, so they import the numerical work only when it runs.
"""
